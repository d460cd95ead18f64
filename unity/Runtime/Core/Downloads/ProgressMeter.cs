using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Adds up the bytes that a check has received. A file that is already stored counts at once. Thread-safe.</summary>
    internal sealed class ProgressMeter
    {
        private readonly object _mutex = new();
        private readonly Dictionary<string, HashSet<string>> _pathsByPack = new();
        private readonly Dictionary<string, long> _receivedByPath = new();
        private Dictionary<string, PackSize> _sizeByPack = new();

        /// <summary>Sets the packs to download, each with the size that the list gives for it and its assets.</summary>
        public void SetPacks(Dictionary<string, PackSize> sizeByPack)
        {
            lock (_mutex)
            {
                _sizeByPack = sizeByPack;
            }
        }

        /// <summary>Counts a file towards a pack's progress.</summary>
        public void AddFile(string pack, string path)
        {
            lock (_mutex)
            {
                _pathsByPack.TryAdd(pack, new HashSet<string>());
                _pathsByPack[pack].Add(path);
            }
        }

        /// <summary>Records how many bytes of a file are here. The count never falls, even if the download starts over.</summary>
        public void RecordReceived(string path, long byteCount)
        {
            lock (_mutex)
            {
                _receivedByPath[path] = Math.Max(byteCount, _receivedByPath.GetValueOrDefault(path));
            }
        }

        /// <summary>Returns the progress. Its total is 0 while there is nothing to download.</summary>
        public DownloadProgress Read()
        {
            lock (_mutex)
            {
                long done = 0;
                foreach ((string pack, PackSize size) in _sizeByPack)
                {
                    if (_pathsByPack.TryGetValue(pack, out HashSet<string>? paths))
                    {
                        done += size.Done(Sizes.Total(paths.Select(path => _receivedByPath.GetValueOrDefault(path))));
                    }
                }

                return new DownloadProgress(done, Sizes.Total(_sizeByPack.Values.Select(size => size.Download)));
            }
        }
    }
}
