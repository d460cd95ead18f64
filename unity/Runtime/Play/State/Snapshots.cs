using System;
using System.Buffers.Binary;

namespace Packhouse.Play
{
    /// <summary>Writes a match's state as bytes, and reads it back.</summary>
    /// <remarks>
    /// A snapshot is a list of little-endian int64 words: the format, the <c>simVersion</c>, the FNV-1a hash of the pack's hash, 1 if
    /// formulas are on, the words of the state, and the CRC-32 of all those.
    /// </remarks>
    internal sealed class Snapshots
    {
        // "PKHSNAP1", as its bytes read in a file.
        private const long Format = 0x3150414E53484B50;

        private readonly Arena _arena;
        private readonly long[] _header;
        private readonly StateCodec _codec = new();
        private readonly StateWriter _own = new();
        private readonly StateWriter _given = new();

        public Snapshots(Arena arena)
        {
            _arena = arena;
            PlayedContent played = arena.World.Played;
            _header = new[] { Format, played.Content.Profile.SimVersion, (long)Fnv.Of(played.Content.Pack.Hash), played.HasFormulasOn ? 1 : 0 };
        }

        /// <summary>The bytes of a snapshot of the match as it is now.</summary>
        public int Size => (WriteOwnWords().Count + 1) * sizeof(long);

        /// <summary>Adds the words of the state, which are what each tick's hash covers.</summary>
        public void WriteState(StateWriter words)
        {
            _codec.BeginWriting(words);
            SyncState();
        }

        public int Save(Span<byte> snapshot)
        {
            StateWriter words = WriteOwnWords();
            words.Write(words.Hash);
            if (snapshot.Length < words.Count * sizeof(long))
            {
                throw new ArgumentException($"The snapshot needs {words.Count * sizeof(long)} bytes.", nameof(snapshot));
            }

            for (int index = 0; index < words.Count; index++)
            {
                BinaryPrimitives.WriteInt64LittleEndian(snapshot.Slice(index * sizeof(long)), words[index]);
            }

            return words.Count * sizeof(long);
        }

        public bool TryRestore(ReadOnlySpan<byte> snapshot)
        {
            StateWriter before = WriteOwnWords();
            int mostWords = before.Count + Arena.MaxFighters * FighterState.WordCount + 1;
            if (snapshot.Length == 0 || snapshot.Length % sizeof(long) != 0 || snapshot.Length > mostWords * sizeof(long))
            {
                return false;
            }

            _given.Clear();
            for (; snapshot.Length > sizeof(long); snapshot = snapshot.Slice(sizeof(long)))
            {
                _given.Write(BinaryPrimitives.ReadInt64LittleEndian(snapshot));
            }

            if (BinaryPrimitives.ReadInt64LittleEndian(snapshot) != _given.Hash)
            {
                return false;
            }

            if (TryRead(_given))
            {
                return true;
            }

            // Some of its words may have been taken before the one that was refused.
            TryRead(before);
            return false;
        }

        private StateWriter WriteOwnWords()
        {
            _own.Clear();
            _codec.BeginWriting(_own);
            SyncHeader();
            SyncState();
            return _own;
        }

        private bool TryRead(StateWriter words)
        {
            _codec.BeginReading(words);
            SyncHeader();
            SyncState();
            return _codec.IsValid && _codec.IsAtEnd;
        }

        private void SyncHeader()
        {
            foreach (long word in _header)
            {
                _codec.Expect(word);
            }
        }

        private void SyncState()
        {
            _arena.World.Sync(_codec);
            _arena.Sync(_codec);
        }
    }
}
