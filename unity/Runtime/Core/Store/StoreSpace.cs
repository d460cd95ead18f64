using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Counts the store's bytes as if every file that is being fetched had arrived. It is not thread-safe.</summary>
    internal sealed class StoreSpace
    {
        private readonly Store _store;
        private readonly long _maxBytes;
        private readonly List<IReadOnlyDictionary<string, long>> _reservations = new();

        public StoreSpace(Store store, long maxBytes)
        {
            _store = store;
            _maxBytes = maxBytes;
        }

        /// <summary>The size of each stored or reserved file, by path.</summary>
        public Dictionary<string, long> SizeByPath { get; private set; } = new();

        /// <summary>This is negative when the store is over its limit.</summary>
        public long FreeBytes { get; private set; }

        /// <summary>Counts these files, given as path to size, as if they were in the store.</summary>
        public void Reserve(IReadOnlyDictionary<string, long> sizes)
        {
            if (_reservations.Count == 0)
            {
                Measure();
            }

            _reservations.Add(sizes);
            Count(sizes);
        }

        public void Release(IReadOnlyDictionary<string, long> sizes) => _reservations.Remove(sizes);

        /// <summary>Counts everything again, from the files on disk and the reservations.</summary>
        public void Measure()
        {
            SizeByPath = _store.Files.Sizes();
            long stateBytes = 2 * _store.Storage.List("").GetValueOrDefault(StateFile.Name);
            FreeBytes = _maxBytes - SizeByPath.Values.Sum() - stateBytes;
            _reservations.ForEach(Count);
        }

        /// <summary>Returns the paths of the files that are being fetched, with their partial files and drafts.</summary>
        public HashSet<string> ReservedPaths()
        {
            var reserved = new HashSet<string>(_reservations.SelectMany(sizes => sizes.Keys));
            reserved.UnionWith(SizeByPath.Keys.Where(path => reserved.Contains(StoreFiles.FinalPath(path))).ToList());
            return reserved;
        }

        /// <summary>Adds the reserved files that are not counted yet. A whole file takes the place of its partial file.</summary>
        private void Count(IReadOnlyDictionary<string, long> sizes)
        {
            foreach ((string path, long size) in sizes)
            {
                if (SizeByPath.TryAdd(path, size))
                {
                    SizeByPath.Remove(path + StoreFiles.PartialSuffix, out long partialSize);
                    FreeBytes -= size - partialSize;
                }
            }
        }
    }
}
