using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Counts the store's bytes as if every file that is being fetched had arrived. It is not thread-safe.</summary>
    internal sealed class StoreSpace
    {
        // Downloads leave this much of the disk free, beside two more copies of the state, so that a kill can be saved.
        private const long SpareDiskBytes = 256 * 1024;

        // A file takes up to this much more of the disk than its size.
        private const long DiskBlockBytes = 4096;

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

        /// <summary>This is negative when the disk has too little room.</summary>
        public long DiskFreeBytes { get; private set; }

        /// <summary>What the files took when a write found the disk full. A quota does not show in a disk's free space.</summary>
        public long? BytesOnFullDisk { get; set; }

        /// <summary>How many bytes must go before the store fits both its limit and the disk.</summary>
        public long MissingBytes => Math.Max(0, -Math.Min(FreeBytes, DiskFreeBytes));

        /// <summary>Counts these files, given as path to size, as if they were in the store. Returns whether any is new.</summary>
        public bool Reserve(IReadOnlyDictionary<string, long> sizes)
        {
            if (_reservations.Count == 0)
            {
                Measure();
            }

            bool hasNewFile = !sizes.Keys.All(SizeByPath.ContainsKey);
            _reservations.Add(sizes);
            Count(sizes);
            return hasNewFile;
        }

        public void Release(IReadOnlyDictionary<string, long> sizes) => _reservations.Remove(sizes);

        /// <summary>Counts the disk as having room for the files that it holds now, and no more.</summary>
        public void NoteFullDisk()
        {
            BytesOnFullDisk = _store.Files.Sizes().Values.Sum();
            Measure();
        }

        /// <summary>Counts everything again, from the files on disk and the reservations.</summary>
        public void Measure()
        {
            SizeByPath = _store.Files.Sizes();
            long storedBytes = SizeByPath.Values.Sum();
            long stateBytes = 2 * _store.Storage.List("").GetValueOrDefault(StateFile.Name);
            FreeBytes = _maxBytes - storedBytes - stateBytes;
            long diskFreeBytes = _store.Storage.GetFreeBytes() ?? long.MaxValue;
            if (BytesOnFullDisk is long bytesOnFullDisk)
            {
                diskFreeBytes = Math.Min(diskFreeBytes, bytesOnFullDisk - storedBytes);
            }

            DiskFreeBytes = diskFreeBytes - stateBytes - SpareDiskBytes;
            _reservations.ForEach(Count);
        }

        public long TotalSize(IEnumerable<string> paths) => paths.Sum(path => SizeByPath.GetValueOrDefault(path));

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
                    DiskFreeBytes -= size - partialSize + DiskBlockBytes;
                }
            }
        }
    }
}
