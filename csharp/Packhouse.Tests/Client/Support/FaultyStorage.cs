using System;
using System.Collections.Generic;
using System.IO;

namespace Packhouse.Tests
{
    /// <summary>A real folder whose writes can be made to fail, and which knows the files that a power loss would damage.</summary>
    internal sealed class FaultyStorage : IStorage
    {
        private readonly FileStorage _files;
        private readonly HashSet<string> _unflushed = new();
        private readonly object _mutex = new();

        public FaultyStorage(FileStorage files)
        {
            _files = files;
        }

        /// <summary>What a write does to the disk.</summary>
        public enum Change
        {
            Create,
            Bytes,
            Truncate,
            Flush,
            Move,
            Delete,
        }

        /// <summary>Says whether a write fails, given its number from 0. Bytes are written in two halves, each with a number.</summary>
        public Func<int, Change, bool> Fails { get; set; } = (_, _) => false;

        /// <summary>Is called at every use of the disk, reads included.</summary>
        public Action OnUse { get; set; } = () => { };

        public int WriteCount { get; private set; }

        /// <summary>Fills with zeros each file that was written and not flushed, as a power loss may.</summary>
        public void LoseUnflushedBytes()
        {
            foreach (string path in _unflushed)
            {
                string file = _files.Locate(path);
                File.WriteAllBytes(file, new byte[new FileInfo(file).Length]);
            }
        }

        public Stream? OpenRead(string path) => Use().OpenRead(path);

        public bool Exists(string path) => Use().Exists(path);

        public IReadOnlyDictionary<string, long> List(string folder) => Use().List(folder);

        public long? GetFreeBytes() => Use().GetFreeBytes();

        public string Locate(string path) => _files.Locate(path);

        public Stream? TryOpenExclusive(string path)
        {
            if (!Exists(path))
            {
                Write(Change.Create, () => { });
            }

            return _files.TryOpenExclusive(path) is Stream file ? new FaultyFile(this, path, file) : null;
        }

        public void Move(string source, string destination) => Write(Change.Move, () =>
        {
            _files.Move(source, destination);
            _unflushed.Remove(destination);
            if (_unflushed.Remove(source))
            {
                _unflushed.Add(destination);
            }
        });

        public void Delete(string path)
        {
            if (Exists(path))
            {
                Write(Change.Delete, () =>
                {
                    _files.Delete(path);
                    _unflushed.Remove(path);
                });
            }
        }

        private FileStorage Use()
        {
            OnUse();
            return _files;
        }

        private void Write(Change change, Action write)
        {
            OnUse();
            lock (_mutex)
            {
                if (Fails(WriteCount++, change))
                {
                    throw new IOException("No space left on device");
                }

                write();
            }
        }

        private sealed class FaultyFile : ForwardingStream
        {
            private readonly FaultyStorage _storage;
            private readonly string _path;

            public FaultyFile(FaultyStorage storage, string path, Stream file)
                : base(file)
            {
                _storage = storage;
                _path = path;
            }

            public override void SetLength(long value) => _storage.Write(Change.Truncate, () => base.SetLength(value));

            /// <summary>Only counts the flush. The test decides what is lost, and a real one would be slow.</summary>
            public override void Flush() => _storage.Write(Change.Flush, () => _storage._unflushed.Remove(_path));

            public override void Write(byte[] buffer, int offset, int count)
            {
                WritePart(buffer, offset, count / 2);
                WritePart(buffer, offset + (count / 2), count - (count / 2));
            }

            private void WritePart(byte[] buffer, int offset, int count) => _storage.Write(Change.Bytes, () =>
            {
                _storage._unflushed.Add(_path);
                base.Write(buffer, offset, count);
            });
        }
    }
}
