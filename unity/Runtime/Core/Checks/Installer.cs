using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Does step 6 of a check: fetches offers, and registers each when all its files are verified.</summary>
    internal sealed class Installer
    {
        // Registrations are saved in batches. If a crash loses one, the next check makes it again from its files.
        private static readonly TimeSpan SaveInterval = TimeSpan.FromSeconds(1);

        private readonly App _app;
        private readonly Downloads _downloads;
        private readonly ProgressMeter _meter;
        private readonly Turn _turn;
        private readonly CancellationToken _cancellation;
        private readonly Stopwatch _sinceSave = Stopwatch.StartNew();
        private readonly ConcurrentDictionary<Offer, Exception> _errors = new();

        public Installer(App app, Downloads downloads, ProgressMeter meter, Turn turn, CancellationToken cancellation)
        {
            _app = app;
            _downloads = downloads;
            _meter = meter;
            _turn = turn;
            _cancellation = cancellation;
        }

        /// <summary>The errors of the offers that have failed so far, in order of item. Any thread may read this.</summary>
        public IEnumerable<Exception> Errors =>
            _errors.ToArray().OrderBy(pair => pair.Key.Item, StringComparer.Ordinal).Select(pair => pair.Value);

        /// <summary>Installs the offers in order, several at once. An error in one does not stop the others.</summary>
        public async Task InstallAllAsync(List<Offer> offers, PlayablePacks playable)
        {
            Dictionary<string, PackSize> sizes = playable.DownloadSizes(offers);
            _meter.SetPacks(sizes);
            var window = new Window(offers.Select(DownloadSize), _turn);
            Evictor.Purpose purpose = _turn.IsAhead ? Evictor.Purpose.Ahead : Evictor.Purpose.Download;
            await Tasks.ForEachAsync(Enumerable.Range(0, offers.Count).ToList(), _app.Limits.Connections, InstallInOrderAsync);
            if (_turn.IsAhead)
            {
                return;
            }

            // Each pack that arrived has unpinned the revision before it, so there may be room for another.
            // Only if there is none does a required pack take room from the owned items.
            foreach (Offer offer in offers)
            {
                if (_errors.TryGetValue(offer, out Exception? error) && Disk.IsLackOfRoom(error))
                {
                    await TryInstallAsync(offer, playable, IsRequiredFix(offer, playable) ? Evictor.Purpose.RequiredFix : purpose);
                }
            }

            long DownloadSize(Offer offer) => Sizes.Total(offer.Closure.Where(sizes.ContainsKey).Select(pack => sizes[pack].Download));

            async Task InstallInOrderAsync(int index)
            {
                using IDisposable place = await window.AdmitAsync(index, _cancellation);
                await TryInstallAsync(offers[index], playable, purpose);
            }
        }

        /// <summary>Returns whether this is the best usable offer of a required item.</summary>
        private static bool IsRequiredFix(Offer offer, PlayablePacks playable) =>
            playable.List.RequiredItems.Contains(offer.Item) && playable.UsableOffers(offer.Item).FirstOrDefault()?.Pack == offer.Pack;

        private async Task TryInstallAsync(Offer offer, PlayablePacks playable, Evictor.Purpose purpose)
        {
            try
            {
                await InstallBetweenPausesAsync(offer, playable, purpose);
                _errors.TryRemove(offer, out _);
                _app.Evictor.NoteInstall(offer.Pack, error: null);
            }
            catch (Exception error) when (Check.IsExpected(error))
            {
                _errors[offer] = error;
                _app.Evictor.NoteInstall(offer.Pack, error);
            }
        }

        /// <summary>Installs one offer. While it is paused it holds no file, because the more urgent check may need that.</summary>
        private async Task InstallBetweenPausesAsync(Offer offer, PlayablePacks playable, Evictor.Purpose purpose)
        {
            while (true)
            {
                CancellationToken pause = await _turn.WaitToFetchPacksAsync(_cancellation);
                try
                {
                    await InstallAsync(offer, playable, purpose, pause);
                    return;
                }
                catch (OperationCanceledException) when (pause.IsCancellationRequested && !_cancellation.IsCancellationRequested)
                {
                    // The next round resumes from the partial files.
                }
            }
        }

        /// <summary>Fetches and verifies the envelope and the packs, then fetches the assets, and then registers the offer.</summary>
        private async Task InstallAsync(Offer offer, PlayablePacks playable, Evictor.Purpose purpose, CancellationToken pause)
        {
            // The list does not give an envelope's size, so room is made for the largest.
            string envelopePath = CdnPaths.Envelope(offer.Envelope);
            var sizes = new Dictionary<string, long> { [envelopePath] = SignedFile.MaxBytes };
            var chooser = new PackPatchChooser(playable.State, _app.Device.Platform);
            var patches = new Dictionary<string, PatchRef?>();
            foreach (ListedPack pack in offer.Packs)
            {
                sizes[CdnPaths.Pack(pack.Hash)] = pack.Size;
                patches[pack.Hash] = chooser.Choose(pack);
                ExpectFile(pack.Hash, CdnPaths.Pack(pack.Hash), patches);
            }

            using IDisposable roomForPacks = _app.Evictor.MakeRoom(sizes, purpose);
            Task<byte[]> envelopeFile = _downloads.FetchEnvelopeAsync(envelopePath);
            await Tasks.WhenAllAsync(StartFetching(sizes.Where(pair => pair.Key != envelopePath), pause).Prepend(envelopeFile));
            Envelope envelope = Trust.CheckEnvelope(await envelopeFile, offer, playable.State.Root, _app);
            Dictionary<string, PackFile> packs = playable.ReadPacks(offer)
                ?? throw new IOException($"{offer.Item} was removed from the store");
            Dictionary<string, long> sizeByAsset = Trust.CheckPacks(packs, offer, _app.Device);
            ExpectAssets(packs, patches);

            var assetSizes = sizeByAsset.ToDictionary(pair => CdnPaths.Asset(pair.Key), pair => pair.Value);
            using IDisposable roomForAssets = _app.Evictor.MakeRoom(assetSizes, purpose);
            await Tasks.WhenAllAsync(StartFetching(assetSizes, pause));
            _downloads.Patches.Release(patches.Values);
            var registration = new Registration(
                offer.Item, offer.Closure.ToList(), sizeByAsset.Keys.ToList(), offer.Envelope, envelope.Channel, playable.Basis, Used: 0);
            Register(registration, playable.List);
        }

        private IEnumerable<Task> StartFetching(IEnumerable<KeyValuePair<string, long>> sizes, CancellationToken pause) =>
            sizes.Select(pair => _downloads.FetchIntoStoreAsync(pair.Key, pair.Value, pause));

        /// <summary>Counts a file towards its pack's progress, and has it tried from its pack's patch, if there is one.</summary>
        private void ExpectFile(string pack, string path, Dictionary<string, PatchRef?> patches)
        {
            _meter.AddFile(pack, path);
            _downloads.Patches.Expect(patches[pack], path);
        }

        private void ExpectAssets(Dictionary<string, PackFile> packs, Dictionary<string, PatchRef?> patches)
        {
            foreach ((string hash, PackFile pack) in packs)
            {
                foreach (string asset in pack.AssetSizesOn(_app.Device.Platform)!.Keys)
                {
                    ExpectFile(hash, CdnPaths.Asset(asset), patches);
                }
            }
        }

        private void Register(Registration registration, ContentList list)
        {
            string listHash = list.Adopted!.Hash;
            Entry entry = list.Find(registration.Item)!;
            _app.Store.Stage(state => state.WithRegistration(registration).WithExcerptEntry(listHash, registration.Item, entry));
            lock (_sinceSave)
            {
                if (_sinceSave.Elapsed < SaveInterval)
                {
                    return;
                }

                _sinceSave.Restart();
            }

            _app.Store.Save();
        }
    }
}
