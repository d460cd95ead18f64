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

        private sealed class SmallFile : ForwardingStream
        {
            private readonly SmallDisk _disk;

            public SmallFile(SmallDisk disk, Stream file)
                : base(file)
            {
                _disk = disk;
            }

            public override void Write(byte[] buffer, int offset, int count)
            {
                if (Position + count - Length > _disk.FreeBytes)
                {
                    throw new IOException("No space left on device", NoSpaceCode);
                }

                base.Write(buffer, offset, count);
            }
        }
    }
}
