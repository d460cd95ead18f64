using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Gets content from a registry's CDN, for one run of the app.</summary>
    /// <inheritdoc cref="IPackSource" path="/remarks"/>
    public sealed class Phone : IPackSource
    {
        private readonly App _app;

        private Phone(App app)
        {
            _app = app;
        }

        /// <summary>Opens a phone's store. It makes no request.</summary>
        /// <param name="config">The text of the file that <c>studio phone config</c> wrote.</param>
        /// <param name="storage">The phone's own folder, such as a <see cref="FileStorage"/>.</param>
        /// <param name="device">This install of the app.</param>
        /// <param name="options">Anything else. It is copied, so later changes to it have no effect.</param>
        /// <param name="cancellation">Cancels the call if it has not begun.</param>
        /// <exception cref="InvalidContentException">The config is malformed, or its root is not signed.</exception>
        /// <exception cref="ArgumentException">An option is out of range.</exception>
        public static Task<Phone> OpenAsync(
            string config, IStorage storage, DeviceInfo device, PhoneOptions? options = null, CancellationToken cancellation = default)
        {
            _ = config ?? throw new ArgumentNullException(nameof(config));
            _ = storage ?? throw new ArgumentNullException(nameof(storage));
            _ = device ?? throw new ArgumentNullException(nameof(device));
            PhoneOptions copy = (options ?? new PhoneOptions()).CheckedCopy();
            return Task.Run(() => new Phone(new App(config, storage, device, copy)), cancellation);
        }

        /// <inheritdoc/>
        public Task<CheckResult> SplashAsync(
            IEnumerable<string>? want = null, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default)
        {
            List<string> wanted = TextRule.Item.CheckArguments(want, nameof(want));
            return _app.Background.Call(RunAsync, cancellation);

            Task<CheckResult> RunAsync()
            {
                _app.Store.ScheduleVerification();
                return CheckAllAsync(Priority.Splash, wanted, progress, cancellation);
            }
        }

        /// <summary>Runs the splash's check without hashing the whole store again. Call it when the app comes back to the front.</summary>
        /// <remarks>The game need not wait for it.</remarks>
        public Task<CheckResult> ResumeAsync(CancellationToken cancellation = default) =>
            _app.Background.Call(() => CheckAllAsync(Priority.Background, new List<string>(), progress: null, cancellation), cancellation);

        /// <inheritdoc/>
        public Task<CheckResult> FetchAsync(
            IEnumerable<string> items, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default)
        {
            List<string> wanted = TextRule.Item.CheckArguments(items, nameof(items));
            return _app.Background.Call(RunAsync, cancellation);

            Task<CheckResult> RunAsync() =>
                CheckAsync(Priority.Fetch, playable => Request(playable, wanted), playable => playable.OffersAhead(wanted), progress, cancellation);
        }

        /// <inheritdoc/>
        public Task<long> GetSplashSizeAsync(IEnumerable<string>? want = null, CancellationToken cancellation = default)
        {
            List<string> wanted = TextRule.Item.CheckArguments(want, nameof(want));
            return MeasureAsync(FindOffers, cancellation);

            IEnumerable<Offer> FindOffers(PlayablePacks playable) =>
                playable.BestOffers(playable.NeededItems.Concat(wanted)).Concat(playable.OffersToRepair());
        }

        /// <inheritdoc/>
        public Task<long> GetDownloadSizeAsync(IEnumerable<string> items, CancellationToken cancellation = default)
        {
            List<string> wanted = TextRule.Item.CheckArguments(items, nameof(items));
            return MeasureAsync(playable => playable.BestOffers(wanted), cancellation);
        }

        /// <inheritdoc/>
        public Task<IReadOnlyDictionary<string, string>> GetItemsAsync(CancellationToken cancellation = default) =>
            ReadAsync<IReadOnlyDictionary<string, string>>(playable => playable.Items(), cancellation);

        /// <summary>Returns the playable items whose pack has a planned end, with that time. Only a check ends one, never the clock.</summary>
        public Task<IReadOnlyDictionary<string, DateTimeOffset>> GetEndsAsync(CancellationToken cancellation = default) =>
            ReadAsync<IReadOnlyDictionary<string, DateTimeOffset>>(playable => playable.Ends(), cancellation);

        /// <summary>Returns whether formulas are on. When they are off, the game uses each formula's <c>else</c>.</summary>
        public Task<bool> GetFormulasAsync(CancellationToken cancellation = default) =>
            ReadAsync(playable => playable.Formulas, cancellation);

        /// <summary>Returns the required, owned and wanted items that have no usable offer, or no room, with the reasons.</summary>
        public Task<IReadOnlyDictionary<string, SkipReason>> GetSkippedAsync(
            IEnumerable<string>? want = null, CancellationToken cancellation = default)
        {
            List<string> wanted = TextRule.Item.CheckArguments(want, nameof(want));
            return ReadAsync<IReadOnlyDictionary<string, SkipReason>>(
                playable => playable.Skipped(playable.NeededItems.Concat(wanted)), cancellation);
        }

        /// <summary>Records, for this run, that the player has bought these items. Later checks fetch them, and never evict them.</summary>
        public void Own(params string[] items) => _app.Own(TextRule.Item.CheckArguments(items, nameof(items)));

        /// <summary>Replaces <see cref="PhoneOptions.Audience"/>, for example after a login. It makes no request.</summary>
        /// <remarks>It decides at once what can be played, but for packs that are loaded. The next check fetches what is lacking.</remarks>
        public void SetAudience(AudienceInfo audience) => _app.Audience = audience ?? throw new ArgumentNullException(nameof(audience));

        /// <inheritdoc/>
        public Task<PackHandle> LoadAsync(string item, CancellationToken cancellation = default)
        {
            TextRule.Item.CheckArgument(item, nameof(item));
            return _app.Background.Call(() => Load.Begin(_app, item, playable => playable.FindOfferToPlay(item)), cancellation);
        }

        /// <summary>Checks for new content and fetches a room's packs, under the splash's deadline. Nobody is refused a seat.</summary>
        /// <param name="table">The room's table.</param>
        /// <param name="simVersion">The <c>simVersion</c> of the app's engine profile.</param>
        /// <param name="progress">As for <see cref="SplashAsync"/>.</param>
        /// <param name="cancellation">Stops the downloads, and gives up the seat if it has not been returned.</param>
        public Task<RoomSeat> JoinAsync(
            RoomTable table, int simVersion, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default)
        {
            _ = table ?? throw new ArgumentNullException(nameof(table));
            return _app.Background.Call(() => RoomSeat.JoinAsync(_app, table, simVersion, progress, cancellation), cancellation);
        }

        /// <inheritdoc/>
        public Task<long> ClearUnusedAsync(CancellationToken cancellation = default) =>
            _app.Background.Call(() => _app.Evictor.ClearUnused(), cancellation);

        /// <summary>Waits for all background work. Returns the result of the latest check, or null if there was none.</summary>
        /// <param name="cancellation">Stops the waiting, and not the work.</param>
        public Task<CheckResult?> WaitAsync(CancellationToken cancellation = default)
        {
            _app.Background.ThrowIfClosed();
            return Task.Run(WaitForResultAsync, cancellation);

            async Task<CheckResult?> WaitForResultAsync()
            {
                await _app.Background.WhenIdleAsync(cancellation);
                return _app.Checks.Latest?.Result();
            }
        }

        /// <summary>Stops the background work, which the next run resumes, and ends every load and seat.</summary>
        /// <returns>A task that ends when the phone has let go of its store.</returns>
        public Task CloseAsync() => _app.Background.CloseAsync();

        /// <summary>Starts <see cref="CloseAsync"/>, and does not wait for it.</summary>
        public void Dispose() => _ = CloseAsync();

        /// <summary>Returns the items whose preload the phone holds, with the hash of that pack. A game has no need to know.</summary>
        internal Task<SortedDictionary<string, string>> GetPreloadedAsync() =>
            ReadAsync(playable => playable.Preloaded(), CancellationToken.None);

        private Task<T> ReadAsync<T>(Func<PlayablePacks, T> read, CancellationToken cancellation) =>
            _app.Background.Call(() => read(new PlayablePacks(_app)), cancellation);

        /// <summary>Runs a check that fetches the required, owned and wanted items, and repairs the stored packs.</summary>
        private Task<CheckResult> CheckAllAsync(
            Priority priority, List<string> wanted, IProgress<DownloadProgress>? progress, CancellationToken cancellation)
        {
            return CheckAsync(priority, playable => FindSplashOffers(playable, wanted), FindAhead, progress, cancellation);

            List<Offer> FindAhead(PlayablePacks playable) =>
                playable.OffersAhead(playable.NeededItems.Concat(wanted).Concat(playable.State.StoredItems()));
        }

        private async Task<CheckResult> CheckAsync(
            Priority priority,
            Func<PlayablePacks, IEnumerable<Offer>> findOffers,
            Func<PlayablePacks, List<Offer>> findAhead,
            IProgress<DownloadProgress>? progress,
            CancellationToken cancellation)
        {
            Check check = await _app.Checks.RunAsync(HeadRequest.WithRetries, priority, findOffers, progress, cancellation, findAhead);
            return check.Result();
        }

        private Task<long> MeasureAsync(Func<PlayablePacks, IEnumerable<Offer>> findOffers, CancellationToken cancellation)
        {
            return _app.Background.Call(RunAsync, cancellation);

            async Task<long> RunAsync()
            {
                await _app.Checks.RefreshListAsync(cancellation);
                var playable = new PlayablePacks(_app);
                return Sizes.Total(playable.DownloadSizes(findOffers(playable)).Values.Select(size => size.Download));
            }
        }

        private IEnumerable<Offer> FindSplashOffers(PlayablePacks playable, List<string> wanted) =>
            playable.BestOffers(playable.NeededItems).Concat(Request(playable, wanted)).Concat(playable.OffersToRepair());

        /// <summary>Returns the best offers of items that the app asked for by name, and marks their packs as used.</summary>
        private List<Offer> Request(PlayablePacks playable, List<string> items)
        {
            List<Offer> offers = playable.BestOffers(items);
            _app.Store.Stage(state => state.WithUsed(offers.Select(offer => offer.Pack)));
            return offers;
        }
    }
}
