using System;

namespace Packhouse.Play
{
    /// <summary>Collects the words of one tick's state, and hashes them. Once it has grown to fit, it allocates nothing.</summary>
    internal sealed class StateWriter
    {
        /// <summary>The word of an optional number that has no value.</summary>
        public const long NoValue = long.MinValue;

        /// <summary>The word of an index that points at nothing.</summary>
        public const long NoIndex = -1;

        private long[] _words = new long[256];
        private int _count;

        public int Count => _count;

        /// <summary>The CRC-32 of the words, each as 8 little-endian bytes.</summary>
        public uint Hash => Crc32.Of(_words, _count);

        public long this[int index] => _words[index];

        public void Clear() => _count = 0;

        public void Write(long word)
        {
            if (_count == _words.Length)
            {
                Array.Resize(ref _words, 2 * _count);
            }

            _words[_count++] = word;
        }

        public void Write(bool flag) => Write(flag ? 1 : 0);

        public void Write(Point point)
        {
            Write(point.X);
            Write(point.Y);
        }

        /// <summary>Writes a text that has no index, as the FNV-1a hash of its UTF-8.</summary>
        public void WriteText(string? text) => Write(text is null ? NoValue : (long)Fnv.Of(text));

        public void WriteColour(Colour? colour) => Write(colour?.Rgba ?? NoValue);
    }
}
