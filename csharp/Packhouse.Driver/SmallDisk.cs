using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse.Driver
{
    /// <summary>A real folder that acts as if it were alone on a disk of a given size.</summary>
    internal sealed class SmallDisk : IStorage
    {
        private const int NoSpaceCode = 28;

        private static readonly string[] Folders = { "", "p", "b", "e", "i" };

        private readonly FileStorage _files;
        private readonly long _size;
        private readonly bool _tellsFreeBytes;

        public SmallDisk(FileStorage files, long size, bool tellsFreeBytes)
        {
            _files = files;
            _size = size;
            _tellsFreeBytes = tellsFreeBytes;
        }

        private long FreeBytes => _size - Folders.Sum(folder => _files.List(folder).Values.Sum());

        public long? GetFreeBytes() => _tellsFreeBytes ? FreeBytes : null;

        public Stream? TryOpenExclusive(string path) => _files.TryOpenExclusive(path) is Stream file ? new SmallFile(this, file) : null;

        public Stream? OpenRead(string path) => _files.OpenRead(path);

        public bool Exists(string path) => _files.Exists(path);

        public void Move(string source, string destination) => _files.Move(source, destination);

        public void Delete(string path) => _files.Delete(path);

        public IReadOnlyDictionary<string, long> List(string folder) => _files.List(folder);

        public string Locate(string path) => _files.Locate(path);

        private sealed class SmallFile : Stream
        {
            private readonly SmallDisk _disk;
            private readonly Stream _file;

            public SmallFile(SmallDisk disk, Stream file)
            {
                _disk = disk;
                _file = file;
            }

            public override bool CanRead => true;

            public override bool CanSeek => true;

            public override bool CanWrite => true;

            public override long Length => _file.Length;

            public override long Position { get => _file.Position; set => _file.Position = value; }

            public override int Read(byte[] buffer, int offset, int count) => _file.Read(buffer, offset, count);

            public override long Seek(long offset, SeekOrigin origin) => _file.Seek(offset, origin);

            public override void SetLength(long value) => _file.SetLength(value);

            public override void Flush() => _file.Flush();

            public override void Write(byte[] buffer, int offset, int count)
            {
                if (_file.Position + count - _file.Length > _disk.FreeBytes)
                {
                    throw new IOException("No space left on device", NoSpaceCode);
                }

                _file.Write(buffer, offset, count);
            }

            protected override void Dispose(bool disposing)
            {
                _file.Dispose();
                base.Dispose(disposing);
            }
        }
    }
}
