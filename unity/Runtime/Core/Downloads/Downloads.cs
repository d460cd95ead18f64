using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Downloads the files of one check, which has its own connections so that it never queues behind another.</summary>
    internal sealed class Downloads : IDisposable
    {
        private readonly App _app;
        private readonly ProgressMeter _meter;
        private readonly Turn _turn;
        private readonly CancellationToken _cancellation;
        private readonly SemaphoreSlim _connections;

        public Downloads(App app, ProgressMeter meter, Turn turn, CancellationToken cancellation)
        {
            _turn = turn;
            _app = app;
            _meter = meter;
            _cancellation = cancellation;
            _connections = new SemaphoreSlim(app.Limits.Connections);
            Patches = new Patches(app.Store.Files, FetchOnceAsync);
        }

        /// <summary>The patches from which files are built before they would be downloaded whole.</summary>
        public Patches Patches { get; }

        /// <summary>Downloads a head, a root or an envelope. The caller must verify it.</summary>
        /// <param name="path">Its path on the CDN.</param>
        /// <param name="shouldRetry">Says whether a failed attempt is worth another.</param>
        public async Task<byte[]> FetchSignedAsync(string path, Func<UnavailableException, bool> shouldRetry)
        {
            var retries = new Retries(_app.Limits.RetryWaits);
            while (true)
            {
                try
                {
                    return await FetchOnceAsync(path, SignedFile.MaxBytes);
                }
                catch (UnavailableException error) when (shouldRetry(error) && !retries.AreUsedUp)
                {
                    await retries.WaitAsync(_cancellation);
                }
            }
        }

        /// <summary>Downloads a list into memory, so that a full disk cannot keep a kill list out.</summary>
        public async Task<byte[]> FetchListAsync(ListFile list)
        {
            byte[]? patched = await Patches.BuildAsync(list.Path, list.Size);
            if (patched is not null)
            {
                return patched;
            }

            using var file = new MemoryStream();
            var download = new Download(_app, list.Path, list.Size, _meter, _turn);
            await download.RepeatAsync(() => download.TryCompleteAsync(file, _cancellation), _cancellation);
            return file.ToArray();
        }

        /// <summary>Returns an envelope from the store. If it is not there, downloads and stores it first.</summary>
        public async Task<byte[]> FetchEnvelopeAsync(string path)
        {
            using IDisposable pathLock = await _app.PathLocks.LockAsync(path, _cancellation);
            byte[]? bytes = _app.Store.Files.Read(path);
            if (bytes is not null)
            {
                return bytes;
            }

            bytes = Patches.FindEnvelope(path) ?? await FetchSignedAsync(path, _ => true);
            if (Hashes.Of(bytes) != CdnPaths.HashIn(path))
            {
                throw new InvalidContentException($"{path} does not have the hash in its name");
            }

            _app.Store.Files.Put(path, bytes);
            return bytes;
        }

        /// <summary>Downloads a page, a pack or an asset into the store, unless it is there.</summary>
        /// <param name="path">Its path on the CDN.</param>
        /// <param name="size">Its listed size.</param>
        /// <param name="pause">Stops this download as a cancellation does. What has arrived is kept.</param>
        public async Task FetchIntoStoreAsync(string path, long size, CancellationToken pause = default)
        {
            using var stop = CancellationTokenSource.CreateLinkedTokenSource(_cancellation, pause);
            using IDisposable pathLock = await _app.PathLocks.LockAsync(path, stop.Token);
            if (!_app.Store.Files.Has(path) && !await TryStorePatchedAsync(path, size))
            {
                var download = new Download(_app, path, size, _meter, _turn);
                string ownPartialPath = StoreFiles.DraftPath(path);
                try
                {
                    await download.RepeatAsync(() => TryStoreAsync(download, path, ownPartialPath, stop.Token), stop.Token);
                }
                finally
                {
                    _app.Store.Storage.TryDelete(ownPartialPath);
                }
            }

            _meter.RecordReceived(path, size);
        }

        public void Dispose() => _connections.Dispose();

        /// <summary>Downloads a file into memory with one attempt, and checks nothing but its length.</summary>
        private async Task<byte[]> FetchOnceAsync(string path, long maxBytes)
        {
            using IDisposable connection = await TakeConnectionAsync();
            using var file = new MemoryStream();
            _turn.NoteActivity();
            await Cdn.GetAsync(_app, path, maxBytes, file, _ => _turn.NoteActivity(), _cancellation);
            return file.ToArray();
        }

        /// <summary>Builds a file from a patch and stores it. Returns false if no patch gives it.</summary>
        private async Task<bool> TryStorePatchedAsync(string path, long size)
        {
            byte[]? bytes = await Patches.BuildAsync(path, size);
            if (bytes is null)
            {
                return false;
            }

            _app.Store.Storage.TryDelete(path + StoreFiles.PartialSuffix);
            _app.Store.Files.Put(path, bytes);
            return true;
        }

        /// <summary>Makes one attempt on the file's partial file. While another process has that one, it uses its own.</summary>
        private async Task<bool> TryStoreAsync(Download download, string path, string ownPartialPath, CancellationToken stop)
        {
            using IDisposable connection = await TakeConnectionAsync();
            IStorage storage = _app.Store.Storage;
            string partialPath = path + StoreFiles.PartialSuffix;
            Stream? file = storage.TryOpenExclusive(partialPath);
            if (file is null)
            {
                partialPath = ownPartialPath;
                file = storage.OpenExclusive(partialPath);
            }

            bool isWhole = false;
            try
            {
                isWhole = await download.TryCompleteAsync(file, stop);
                if (!isWhole)
                {
                    return false;
                }

                file.Flush();
            }
            finally
            {
                bool isUseless = !isWhole && file.Length == 0;
                file.Dispose();
                if (isUseless)
                {
                    storage.TryDelete(partialPath);
                }
            }

            _app.Store.Files.Commit(partialPath, path);
            return true;
        }

        private async Task<IDisposable> TakeConnectionAsync()
        {
            await _connections.WaitAsync(_cancellation);
            return new Cleanup(() => _connections.Release());
        }
    }
}
