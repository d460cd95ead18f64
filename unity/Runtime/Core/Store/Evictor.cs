using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse
{
    /// <summary>Removes packs and files from the store, by <see cref="EvictionRules"/>. All of a phone's checks share it.</summary>
    internal sealed class Evictor
    {
        private readonly App _app;
        private readonly Store _store;
        private readonly StoreSpace _space;
        private readonly object _mutex = new();

        public Evictor(App app)
        {
            _app = app;
            _store = app.Store;
            _space = new StoreSpace(app.Store, app.Limits.StoreBytes);
        }

        /// <summary>Evicts until these files, given as path to size, fit. They are protected until the result is disposed.</summary>
        /// <exception cref="StoreFullException">They cannot fit. Nothing was evicted.</exception>
        public IDisposable MakeRoom(IReadOnlyDictionary<string, long> sizes)
        {
            if (Sizes.Total(sizes.Values) > JsonValue.MaxInteger)
            {
                throw new StoreFullException("the files are larger than any store");
            }

            lock (_mutex)
            {
                IDisposable protection = Protect(sizes);
                try
                {
                    if (_space.FreeBytes < 0)
                    {
                        _store.Exclusively(Evict);
                    }

                    return protection;
                }
                catch
                {
                    protection.Dispose();
                    _space.Measure();
                    throw;
                }
            }
        }

        /// <summary>Keeps these files from being removed until the result is disposed.</summary>
        /// <remarks>They need not fit. The list's pages rely on that, because a full store must not block a pull-back.</remarks>
        public IDisposable Protect(IReadOnlyDictionary<string, long> sizes)
        {
            lock (_mutex)
            {
                _space.Reserve(sizes);
            }

            return new Cleanup(() =>
            {
                lock (_mutex)
                {
                    _space.Release(sizes);
                }
            });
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

        /// <summary>Removes the dead packs. Then, if the check changed the list or the packs, gets back under the limit.</summary>
        /// <remarks>What a full or locked disk prevents is left for the next check.</remarks>
        public void CleanUpAfterCheck(State before)
        {
            var playable = new PlayablePacks(_app);
            ForgetLoadsOfUnlistedPacks(playable);
            try
            {
                if (EvictionRules.DeadPacks(playable, _app).Count > 0)
                {
                    Exclusively(RemoveDeadPacks);
                }

                State after = _store.State;
                if (after.Adopted?.Hash != before.Adopted?.Hash || after.Registered != before.Registered)
                {
                    MakeRoom(new Dictionary<string, long>()).Dispose();
                }
            }
            catch (IOException)
            {
            }
        }

        /// <summary>Removes every pack that is not pinned, and every stray file. Returns how many bytes that freed.</summary>
        public long ClearUnused()
        {
            long freed = 0;
            try
            {
                Exclusively(() =>
                {
                    _space.Measure();
                    long freeBefore = _space.FreeBytes;
                    var packs = FindEvictablePacks().Select(stored => stored.Pack).ToList();
                    Remove(packs, FindStrayPaths(CountReferences()));
                    _space.Measure();
                    freed = Math.Max(0, _space.FreeBytes - freeBefore);
                });
            }
            catch (IOException)
            {
                // Nothing is removed unless the state that forgets it can be saved.
            }

            return freed;
        }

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
        private void Evict()
        {
            _space.Measure();
            if (_space.FreeBytes >= 0)
            {
                return;
            }

            Dictionary<string, int> references = CountReferences();
            List<string> strayPaths = FindStrayPaths(references);
            long bytesNeeded = -_space.FreeBytes - strayPaths.Sum(path => _space.SizeByPath[path]);
            var chosen = new List<string>();
            foreach (Registration stored in FindEvictablePacks())
            {
                if (bytesNeeded <= 0)
                {
                    break;
                }

                chosen.Add(stored.Pack);
                foreach (string path in stored.Paths)
                {
                    references[path]--;
                    if (references[path] == 0)
                    {
                        bytesNeeded -= _space.SizeByPath.GetValueOrDefault(path);
                    }
                }
            }

            if (bytesNeeded > 0)
            {
                throw new StoreFullException($"the store is {bytesNeeded} bytes short, and all that it holds is pinned");
            }

            Remove(chosen, strayPaths);
            _space.Measure();
        }

        /// <summary>Returns the packs that may go, in order. One that lies wholly in the shipped store takes no room, and stays.</summary>
        private IEnumerable<Registration> FindEvictablePacks() =>
            EvictionRules.EvictionOrder(new PlayablePacks(_app), _app).Where(stored => stored.Paths.Any(_space.SizeByPath.ContainsKey));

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
