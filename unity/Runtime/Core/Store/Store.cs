using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

namespace Packhouse
{
    /// <summary>The phone's folder, which threads and processes may share.</summary>
    /// <remarks>
    /// A change to the state applies in this process at once, and stays queued until it is on disk. So a full disk cannot block
    /// a change, such as a kill. If another process writes first, the queued changes are applied again to what it wrote.
    /// </remarks>
    internal sealed class Store
    {
        private const string LockName = "lock";
        private const string DraftName = "state.draft";

        // The lock is held for one write. A process that is frozen while holding it must not hold up a splash.
        private static readonly TimeSpan LockTimeout = TimeSpan.FromSeconds(0.5);
        private static readonly TimeSpan LockPollInterval = TimeSpan.FromMilliseconds(5);

        private readonly Config _config;
        private readonly object _mutex = new();
        private readonly List<Func<State, State>> _queuedChanges = new();
        private State? _state;
        private string? _firstLineOnDisk;
        private ContentList? _list;
        private bool _hasWriteLock;

        public Store(IStorage storage, IShippedStore? shipped, Config config)
        {
            _config = config;
            Storage = storage;
            Files = new StoreFiles(storage, shipped);
            State? shippedState = shipped is null ? null : StateFile.Read(shipped.OpenRead);
            if (shippedState is not null && !shippedState.IsOfAnotherRegistry(config.Root))
            {
                Stage(state => state.WithShipped(shippedState, config.Channel));
            }
        }

        public IStorage Storage { get; }

        public StoreFiles Files { get; }

        /// <summary>The hashes of the packs that this run has begun to load, and has not yet confirmed.</summary>
        public ConcurrentDictionary<string, bool> PacksLoading { get; } = new();

        /// <summary>The error that stopped the last save, if changes are still queued because of it.</summary>
        public IOException? SaveError { get; private set; }

        /// <summary>The state on disk, which another process may just have written, with the queued changes.</summary>
        public State State
        {
            get
            {
                lock (_mutex)
                {
                    string? firstLine = Disk.TryRead(Storage.OpenRead, StateFile.Name, StateFile.ReadFirstLine);
                    if (_state is null || firstLine != _firstLineOnDisk)
                    {
                        _state = Reload();
                        _firstLineOnDisk = firstLine;
                    }

                    return _state;
                }
            }
        }

        /// <summary>Returns the state with its adopted list. A list of another channel counts as none.</summary>
        public (State State, ContentList List) Snapshot()
        {
            lock (_mutex)
            {
                while (true)
                {
                    State state = State;
                    AdoptedList? adopted = state.Adopted?.Channel == _config.Channel ? state.Adopted : null;
                    if (_list is null || _list.Adopted?.Hash != adopted?.Hash || _list.HasMissingPages)
                    {
                        _list = new ContentList(adopted, Files);
                    }

                    // Pages are also missing when another process has just moved to a newer list. Then read again.
                    if (!_list.HasMissingPages || State.Adopted?.Hash == state.Adopted?.Hash)
                    {
                        return (state, _list);
                    }
                }
            }
        }

        /// <summary>Has each file hashed again when it is next needed, and both state files written again if they differ.</summary>
        public void ScheduleVerification()
        {
            lock (_mutex)
            {
                Files.ForgetHashes();
                _list = null;
                byte[]? main = Disk.TryRead(Storage.OpenRead, StateFile.Name);
                byte[]? spare = Disk.TryRead(Storage.OpenRead, StateFile.SpareName);
                if (!main.AsSpan().SequenceEqual(spare))
                {
                    _queuedChanges.Add(state => state);
                }
            }
        }

        /// <summary>Applies a change in this process, and leaves writing it to the next <see cref="Save"/>.</summary>
        public void Stage(Func<State, State> change)
        {
            lock (_mutex)
            {
                State before = State;
                _state = change(before);
                if (!ReferenceEquals(_state, before))
                {
                    _queuedChanges.Add(change);
                }
            }
        }

        /// <summary>Applies a change and saves it. Returns whether all changes are on disk.</summary>
        public bool Update(Func<State, State> change)
        {
            Stage(change);
            return Save();
        }

        /// <summary>Writes the queued changes. Returns whether all are on disk; if not, <see cref="SaveError"/> says why.</summary>
        public bool Save()
        {
            lock (_mutex)
            {
                try
                {
                    if (_queuedChanges.Count > 0)
                    {
                        Exclusively(WriteStateFiles);
                    }

                    SaveError = null;
                }
                catch (IOException error)
                {
                    SaveError = error;
                }

                return SaveError is null;
            }
        }

        /// <summary>Runs work while no other thread or process can change the state.</summary>
        /// <exception cref="IOException">The store's lock cannot be taken.</exception>
        public void Exclusively(Action work)
        {
            lock (_mutex)
            {
                if (_hasWriteLock)
                {
                    work();
                    return;
                }

                using Stream writeLock = TakeWriteLock();
                _hasWriteLock = true;
                try
                {
                    work();
                }
                finally
                {
                    _hasWriteLock = false;
                }
            }
        }

        private Stream TakeWriteLock()
        {
            var waited = Stopwatch.StartNew();
            while (waited.Elapsed < LockTimeout)
            {
                Stream? writeLock = Storage.TryOpenExclusive(LockName);
                if (writeLock is not null)
                {
                    return writeLock;
                }

                Thread.Sleep(LockPollInterval);
            }

            return Storage.OpenExclusive(LockName);
        }

        /// <summary>Reads the state, and applies the queued changes. A damaged state, or another registry's, counts as empty.</summary>
        private State Reload()
        {
            State? state = StateFile.Read(Storage.OpenRead);
            if (state is null || state.IsOfAnotherRegistry(_config.Root))
            {
                state = new State(new[] { _config.Root });
            }

            state = state.WithRoot(_config.Root);
            foreach (Func<State, State> change in _queuedChanges)
            {
                state = change(state);
            }

            return state;
        }

        private void WriteStateFiles()
        {
            byte[] bytes = StateFile.Write(State);
            Storage.Replace(StateFile.Name, bytes, DraftName);
            _firstLineOnDisk = StateFile.FirstLineOf(bytes);
            _queuedChanges.Clear();
            try
            {
                Storage.Replace(StateFile.SpareName, bytes, DraftName);
            }
            catch (IOException)
            {
                // The state is saved. The next splash sees that the spare differs, and writes it again.
            }
        }
    }
}
