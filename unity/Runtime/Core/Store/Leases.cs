using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse
{
    /// <summary>Keeps packs that are in use from being removed, by this process or any other. Thread-safe.</summary>
    /// <remarks>
    /// While a process has leases, it keeps a file in <c>running/</c> locked. The system unlocks it however the process ends,
    /// and that ends its leases.
    /// </remarks>
    internal sealed class Leases
    {
        private readonly Store _store;
        private readonly object _mutex = new();
        private readonly HashSet<string> _ownIds = new();
        private string _process = "";
        private Stream? _runningLock;

        public Leases(Store store)
        {
            _store = store;
        }

        /// <summary>Leases these packs, with all that they depend on. Returns the id to give to <see cref="Release"/>.</summary>
        public string Take(IEnumerable<string> packs)
        {
            string id = Hashes.RandomId();
            lock (_mutex)
            {
                if (_ownIds.Count == 0)
                {
                    _process = Hashes.RandomId();
                }

                _ownIds.Add(id);
                _runningLock ??= TryLock(_process);
                var lease = new Lease(_process, packs.ToList());
                DropLeasesOfEndedProcesses();
                _store.Update(state => state.WithLease(id, lease));
            }

            return id;
        }

        /// <summary>Ends a lease, unless it has ended.</summary>
        public void Release(string id)
        {
            lock (_mutex)
            {
                if (!_ownIds.Remove(id))
                {
                    return;
                }

                _store.Update(state => state.WithoutLeases(new[] { id }));
                if (_ownIds.Count == 0)
                {
                    _runningLock?.Dispose();
                    _runningLock = null;
                    _store.Storage.TryDelete(LockPath(_process));
                }
            }
        }

        public void ReleaseAll()
        {
            lock (_mutex)
            {
                _ownIds.ToList().ForEach(Release);
            }
        }

        /// <summary>Returns the hashes of the packs that any running process has leased.</summary>
        public HashSet<string> LeasedPacks()
        {
            DropLeasesOfEndedProcesses();
            return new HashSet<string>(_store.State.Leases.Values.SelectMany(lease => lease.Packs));
        }

        private static string LockPath(string process) => $"running/{process}";

        private void DropLeasesOfEndedProcesses()
        {
            var ended = _store.State.Leases.Where(pair => HasEnded(pair.Value.Process)).Select(pair => pair.Key).ToList();
            _store.Stage(state => state.WithoutLeases(ended));
        }

        private bool HasEnded(string process)
        {
            if (process == _process)
            {
                return false;
            }

            Stream? freeLock = TryLock(process);
            if (freeLock is null)
            {
                return false;
            }

            freeLock.Dispose();
            _store.Storage.TryDelete(LockPath(process));
            return true;
        }

        /// <summary>Locks a process's file. Returns null if it is locked, or if the disk is full, which must not stop a load.</summary>
        private Stream? TryLock(string process)
        {
            try
            {
                return _store.Storage.TryOpenExclusive(LockPath(process));
            }
            catch (IOException)
            {
                return null;
            }
        }
    }
}
