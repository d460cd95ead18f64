using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse
{
    /// <summary>The store's files, under their CDN paths. A file that lacks the hash in its name counts as absent. Thread-safe.</summary>
    internal sealed class StoreFiles
    {
        public const string PartialSuffix = ".part";

        private static readonly string[] Folders = { "p", "b", "e", "i" };

        private readonly IStorage _storage;
        private readonly Source _own;
        private readonly List<Source> _sources = new();
        private readonly ConcurrentDictionary<string, Source> _verifiedIn = new();

        public StoreFiles(IStorage storage, IShippedStore? shipped)
        {
            _storage = storage;
            _own = new Source(storage.OpenRead, storage.Locate);
            _sources.Add(_own);
            if (shipped is not null)
            {
                _sources.Add(new Source(shipped.OpenRead, shipped.Locate));
            }
        }

        /// <summary>Returns a file's bytes, or null if it is absent or damaged. It is hashed every time.</summary>
        public byte[]? Read(string path)
        {
            foreach (Source source in _sources)
            {
                byte[]? bytes = Disk.TryRead(source.Open, path);
                if (bytes is not null && Hashes.Of(bytes) == CdnPaths.HashIn(path))
                {
                    _verifiedIn[path] = source;
                    return bytes;
                }
            }

            _verifiedIn.TryRemove(path, out _);
            return null;
        }

        /// <summary>Returns whether a file is here and whole. It is hashed once, and again after <see cref="ForgetHashes"/>.</summary>
        public bool Has(string path)
        {
            if (_verifiedIn.TryGetValue(path, out Source? source) && (!ReferenceEquals(source, _own) || _storage.Exists(path)))
            {
                return true;
            }

            return Verify(path) is not null;
        }

        /// <summary>Hashes an asset's file again, and returns it for the game. Returns null if it is absent or damaged.</summary>
        public PackAsset? OpenAsset(AssetFile file)
        {
            string path = CdnPaths.Asset(file.Hash);
            Source? source = Verify(path);
            if (source is null)
            {
                return null;
            }

            return new PackAsset(file, source.Locate(path), () => source.Open(path));
        }

        public void ForgetHashes() => _verifiedIn.Clear();

        /// <summary>Stores a small file whose hash the caller has checked.</summary>
        public void Put(string path, byte[] bytes)
        {
            _storage.Replace(path, bytes, DraftPath(path));
            _verifiedIn[path] = _own;
        }

        /// <summary>Gives a finished download its name. The caller has checked its hash, and made it durable.</summary>
        public void Commit(string partialPath, string path)
        {
            try
            {
                _storage.Move(partialPath, path);
                _verifiedIn[path] = _own;
            }
            catch (IOException)
            {
                // Another process may have finished the same download first.
                if (!Has(path))
                {
                    throw;
                }

                _storage.TryDelete(partialPath);
            }
        }

        public void Remove(string path)
        {
            _verifiedIn.TryRemove(path, out _);
            _storage.TryDelete(path);
        }

        /// <summary>Returns each file's size by path, with partial files and drafts. A file that is not the phone's is left out.</summary>
        public Dictionary<string, long> Sizes()
        {
            var sizes = new Dictionary<string, long>();
            foreach (string folder in Folders)
            {
                foreach ((string name, long size) in _storage.List(folder))
                {
                    string[] parts = name.Split('.');
                    if (parts.Length > 1 && TextRule.Hash.Allows(parts[0]))
                    {
                        sizes[$"{folder}/{name}"] = size;
                    }
                }
            }

            return sizes;
        }

        /// <summary>Returns a path, which no other thread or process uses, for a file that is to become <paramref name="path"/>.</summary>
        public static string DraftPath(string path) => $"{path}.{Hashes.RandomId()}.draft";

        /// <summary>Returns the path that a partial file or a draft is for.</summary>
        public static string FinalPath(string path) => string.Join(".", path.Split('.').Take(2));

        private Source? Verify(string path)
        {
            foreach (Source source in _sources)
            {
                if (Disk.TryRead(source.Open, path, Hashes.Of) == CdnPaths.HashIn(path))
                {
                    _verifiedIn[path] = source;
                    return source;
                }
            }

            _verifiedIn.TryRemove(path, out _);
            return null;
        }

        private sealed record Source(Func<string, Stream?> Open, Func<string, string> Locate);
    }
}
