using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse
{
    /// <summary>Removes packs and files from the store, by <see cref="EvictionRules"/>. All of a phone's checks share it.</summary>
    internal sealed class Evictor
    {
        private const string PagesFolder = "i/";

        private readonly App _app;
        private readonly Store _store;
        private readonly StoreSpace _space;
        private readonly HashSet<string> _packsWithoutRoom = new();
        private readonly object _mutex = new();

        public Evictor(App app)
        {
            _app = app;
            _store = app.Store;
            _space = new StoreSpace(app.Store, app.Limits.StoreBytes);
        }

        /// <summary>What an eviction makes room for.</summary>
        public enum Purpose
        {
            Download,
            RequiredFix,

            /// <summary>A download that the player does not need yet. No pack is evicted for it.</summary>
            Ahead,

            /// <summary>The store goes as far back under its limit as it can.</summary>
            Tidying,
        }

        /// <summary>Evicts until these files, given as path to size, fit. They are protected until the result is disposed.</summary>
        /// <exception cref="StoreFullException">They cannot fit. Nothing was evicted.</exception>
        public IDisposable MakeRoom(IReadOnlyDictionary<string, long> sizes, Purpose purpose)
        {
            if (Sizes.Total(sizes.Values) > JsonValue.MaxInteger)
            {
                throw new StoreFullException("the files are larger than any store");
            }

            lock (_mutex)
            {
                bool hasNewFile = _space.Reserve(sizes);
                try
                {
                    if (hasNewFile && _space.MissingBytes > 0)
                    {
                        _store.Exclusively(() => Evict(purpose));
                    }

                    return Releasing(sizes);
                }
                catch
                {
                    _space.Release(sizes);
                    _space.Measure();
                    throw;
                }
            }
        }

        /// <summary>Keeps these files from being removed until the result is disposed.</summary>
        /// <remarks>They need not fit the limit. The list's pages rely on that, because a full store must not block a pull-back.</remarks>
        public IDisposable Protect(IReadOnlyDictionary<string, long> sizes)
        {
            lock (_mutex)
            {
                _space.Reserve(sizes);
                if (_space.DiskFreeBytes < 0)
                {
                    TryTidy();
                }

                return Releasing(sizes);
            }
        }

        /// <summary>Records how a pack's download ended. If it found the disk full, the next eviction allows for that.</summary>
        public void NoteInstall(string pack, Exception? error)
        {
            lock (_mutex)
            {
                _packsWithoutRoom.Remove(pack);
                if (Disk.IsLackOfRoom(error))
                {
                    _packsWithoutRoom.Add(pack);
                }

                if (Disk.IsFull(error))
                {
                    NoteFullDisk();
                }
            }
        }

        /// <summary>Records that a write found the disk full, so that the next eviction allows for that.</summary>
        public void NoteFullDisk()
        {
            lock (_mutex)
            {
                UnlessTheDiskFails(_space.NoteFullDisk);
            }
        }

        /// <summary>Goes by the disk's own count of its free space again. The player may have made room.</summary>
        public void ForgetFullDisk()
        {
            lock (_mutex)
            {
                _space.BytesOnFullDisk = null;
            }
        }

        /// <summary>Returns whether the pack's last download found no room.</summary>
        public bool HadNoRoomFor(string pack)
        {
            lock (_mutex)
            {
                return _packsWithoutRoom.Contains(pack);
            }
        }

        /// <summary>Makes killed packs unplayable. That needs no space, so a kill lasts even if the state cannot be saved.</summary>
        public void RemoveEnvelopesOfKilledPacks()
        {
            State state = _store.State;
            foreach (Registration stored in state.Registered.Values.Where(stored => state.Kills.IncludesAny(stored.Closure)))
            {
                _store.Files.Remove(CdnPaths.Envelope(stored.Envelope));
            }
        }

        /// <summary>Removes the dead packs. Then gets back under the limits, if the check changed the store or filled the disk.</summary>
        /// <remarks>What a full or locked disk prevents is left for the next check.</remarks>
        public void CleanUpAfterCheck(State before, Exception? error)
        {
            var playable = new PlayablePacks(_app);
            ForgetLoadsOfUnlistedPacks(playable);
            if (EvictionRules.DeadPacks(playable, _app).Count > 0)
            {
                UnlessTheDiskFails(() => Exclusively(RemoveDeadPacks));
            }

            State after = _store.State;
            bool hasChanged = after.Adopted?.Hash != before.Adopted?.Hash || after.Registered != before.Registered;
            lock (_mutex)
            {
                if (Disk.IsFull(error) || Disk.IsFull(_store.SaveError))
                {
                    NoteFullDisk();
                }
                else if (hasChanged)
                {
                    UnlessTheDiskFails(_space.Measure);
                }
                else
                {
                    return;
                }

                if (_space.MissingBytes > 0)
                {
                    TryTidy();
                }
            }
        }

        /// <summary>Removes every pack that is not pinned, and every stray file. Returns how many bytes that freed.</summary>
        public long ClearUnused()
        {
            long freed = 0;
            UnlessTheDiskFails(() => Exclusively(Clear));
            return freed;

            void Clear()
            {
                _space.Measure();
                long freeBefore = _space.FreeBytes;
                var packs = FindEvictablePacks(pinsPrevious: true).Select(stored => stored.Pack).ToList();
                Remove(packs, FindStrayPaths(CountReferences()));
                _space.Measure();
                freed = Math.Max(0, _space.FreeBytes - freeBefore);
            }
        }

        private static void UnlessTheDiskFails(Action work)
        {
            try
            {
                work();
            }
            catch (IOException)
            {
                // The next check tries again.
            }
        }

        private void TryTidy() => UnlessTheDiskFails(() => Exclusively(() => Evict(Purpose.Tidying)));

        private Cleanup Releasing(IReadOnlyDictionary<string, long> sizes) => new(() =>
        {
            lock (_mutex)
            {
                _space.Release(sizes);
            }
        });

        private void Exclusively(Action work)
        {
            lock (_mutex)
            {
                _store.Exclusively(work);
            }
        }

        private void ForgetLoadsOfUnlistedPacks(PlayablePacks playable)
        {
            if (playable.List.IsComplete)
            {
                var envelopes = playable.State.Loads
                    .Where(pair => !playable.List.HasOffer(pair.Value.Item, pair.Value.Pack))
                    .Select(pair => pair.Key)
                    .ToList();
                _store.Stage(state => state.WithoutLoads(envelopes));
            }
        }

        private void RemoveDeadPacks()
        {
            List<string> dead = EvictionRules.DeadPacks(new PlayablePacks(_app), _app);
            Remove(dead.Except(_app.Leases.LeasedPacks()).ToList(), new List<string>());
        }

        /// <summary>Removes the stray files, and as few packs as will make room.</summary>
        private void Evict(Purpose purpose)
        {
            _space.Measure();
            if (_space.MissingBytes == 0)
            {
                return;
            }

            Dictionary<string, int> references = CountReferences();
            List<string> strayPaths = FindStrayPaths(references);
            long freedBytes = _space.TotalSize(strayPaths);
            var chosen = new List<string>();
            foreach (Registration stored in FindPacksToEvictFor(purpose))
            {
                if (freedBytes >= _space.MissingBytes)
                {
                    break;
                }

                chosen.Add(stored.Pack);
                foreach (string path in stored.Paths)
                {
                    references[path]--;
                    if (references[path] == 0)
                    {
                        references.Remove(path);
                        freedBytes += _space.SizeByPath.GetValueOrDefault(path);
                    }
                }
            }

            CheckThatItFits(purpose, freedBytes, chosen);
            try
            {
                Remove(chosen, strayPaths);
            }
            catch (StoreFullException) when (Disk.IsFull(_store.SaveError))
            {
                if (!RemoveFilesBeforeSaving(references))
                {
                    throw;
                }
            }

            _space.Measure();
        }

        /// <summary>Throws unless evicting the chosen packs, which frees so many bytes, is enough for the purpose.</summary>
        private void CheckThatItFits(Purpose purpose, long freedBytes, List<string> chosen)
        {
            if (_space.DiskFreeBytes < -freedBytes)
            {
                long pastDisk = -_space.DiskFreeBytes - freedBytes;
                throw new StoreFullException($"the disk is {pastDisk} bytes short, even without all that may be evicted");
            }

            if (_space.FreeBytes >= -freedBytes || purpose == Purpose.Tidying)
            {
                return;
            }

            long pastLimit = -_space.FreeBytes - freedBytes;
            IEnumerable<string> ownedPaths = _store.State.Registered.Values
                .Where(stored => _app.Owns(stored.Item) && !chosen.Contains(stored.Pack))
                .SelectMany(stored => stored.Paths);
            if (purpose != Purpose.RequiredFix || pastLimit > _space.TotalSize(ownedPaths.Distinct()))
            {
                throw new StoreFullException($"the store is {pastLimit} bytes short, and all that it holds is pinned");
            }
        }

        /// <summary>Removes the files that nothing needs, to make room for the state itself. Returns whether it was then saved.</summary>
        /// <remarks>After a crash in between, the evicted packs count as damaged. Pages stay: the state on disk may need them.</remarks>
        private bool RemoveFilesBeforeSaving(Dictionary<string, int> references)
        {
            foreach (string path in FindStrayPaths(references).Where(path => !path.StartsWith(PagesFolder, StringComparison.Ordinal)))
            {
                _store.Files.Remove(path);
            }

            return _store.Save();
        }

        /// <summary>Returns the packs that may go, in order. For a required fix, the owned items' previous packs come last.</summary>
        private List<Registration> FindPacksToEvictFor(Purpose purpose)
        {
            if (purpose == Purpose.Ahead)
            {
                return new List<Registration>();
            }

            var packs = FindEvictablePacks(pinsPrevious: true).ToList();
            if (purpose == Purpose.RequiredFix)
            {
                var listed = new HashSet<string>(packs.Select(stored => stored.Pack));
                packs.AddRange(FindEvictablePacks(pinsPrevious: false).Where(stored => !listed.Contains(stored.Pack)));
            }

            return packs;
        }

        /// <summary>Returns the packs that are not pinned, in order. One that lies wholly in the shipped store takes no room, and stays.</summary>
        private IEnumerable<Registration> FindEvictablePacks(bool pinsPrevious) =>
            EvictionRules.EvictionOrder(new PlayablePacks(_app), _app, pinsPrevious)
                .Where(stored => stored.Paths.Any(_space.SizeByPath.ContainsKey));

        private List<string> FindStrayPaths(Dictionary<string, int> references) =>
            _space.SizeByPath.Keys.Where(path => !references.ContainsKey(path)).ToList();

        /// <summary>Unregisters the packs, and then removes their files and the stray files, unless something needs them.</summary>
        /// <exception cref="IOException">The state cannot be saved. The one on disk relies on the files, so none was removed.</exception>
        private void Remove(List<string> packs, List<string> strayPaths)
        {
            IReadOnlyDictionary<string, Registration> registered = _store.State.Registered;
            var paths = packs.SelectMany(pack => registered[pack].Paths).Concat(strayPaths).ToList();
            if (!_store.Update(state => state.WithoutPacks(packs)))
            {
                throw new StoreFullException($"the store cannot be written: {_store.SaveError?.Message}");
            }

            Dictionary<string, int> references = CountReferences();
            foreach (string path in paths.Where(path => !references.ContainsKey(path)))
            {
                _store.Files.Remove(path);
            }
        }

        /// <summary>Returns, by path, how many things need each file: stored packs, the adopted list, and downloads.</summary>
        private Dictionary<string, int> CountReferences()
        {
            State state = _store.State;
            IEnumerable<string> packPaths = state.Registered.Values.SelectMany(stored => stored.Paths);
            var references = new Dictionary<string, int>();
            foreach (string path in packPaths.Concat(state.PagePaths).Concat(_space.ReservedPaths()))
            {
                references[path] = references.GetValueOrDefault(path) + 1;
            }

            return references;
        }
    }
}
