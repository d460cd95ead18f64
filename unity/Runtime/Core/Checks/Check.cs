using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>One check for new content: it reads the head, applies the kills, adopts the list, fetches packs, and evicts.</summary>
    internal sealed class Check
    {
        private readonly App _app;
        private readonly HeadRequest _headRequest;
        private readonly Func<PlayablePacks, IEnumerable<Offer>> _findOffers;
        private volatile Head? _head;
        private volatile Installer? _installer;
        private volatile Exception? _error;
        private volatile bool _isDone;

        /// <param name="app">The app that checks.</param>
        /// <param name="headRequest">How to ask for the head.</param>
        /// <param name="findOffers">Returns the offers to fetch. It is called once the newest list is adopted.</param>
        public Check(App app, HeadRequest headRequest, Func<PlayablePacks, IEnumerable<Offer>> findOffers)
        {
            _app = app;
            _headRequest = headRequest;
            _findOffers = findOffers;
        }

        public ProgressMeter Meter { get; } = new();

        /// <summary>Returns the offers to fetch ahead of need, once this check has ended. Null stands for none.</summary>
        public Func<PlayablePacks, List<Offer>>? FindAhead { get; init; }

        /// <summary>Whether the check has read the head and adopted its list.</summary>
        public bool HasNewestList => _head is not null && _error is null;

        /// <summary>Returns whether an error comes from the network, the CDN or the disk. Any other is a bug.</summary>
        public static bool IsExpected(Exception error) => error is InvalidContentException or UnavailableException or IOException;

        /// <summary>Runs the check to its end. An expected error is kept for <see cref="Result"/>.</summary>
        public async Task RunAsync(Turn turn, CancellationToken cancellation)
        {
            _app.Evictor.ForgetFullDisk();
            var before = new PlayablePacks(_app);
            try
            {
                using var downloads = new Downloads(_app, Meter, turn, cancellation);
                await Tasks.WhenAllAsync(new[] { RefreshAsync(downloads), HashStoredPacksAsync(before) });
                await FetchOffersAsync(downloads, turn, cancellation);
            }
            catch (Exception error) when (IsExpected(error))
            {
                _error = error;
            }
            catch (OperationCanceledException) when (cancellation.IsCancellationRequested)
            {
                _error = new OperationCanceledException("the check was cancelled");
            }

            _app.Evictor.CleanUpAfterCheck(before.State, _error);
            _app.Store.Save();
            _isDone = true;
        }

        /// <summary>Returns the status and the playable items at this moment, even if the check is not done.</summary>
        public CheckResult Result()
        {
            bool isDone = _isDone;
            _app.Store.Save();
            var errors = new[] { _error, _app.Store.SaveError }.OfType<Exception>().ToList();
            errors.AddRange(_installer?.Errors ?? Enumerable.Empty<Exception>());
            CheckStatus status = FindStatus(errors, isDone);
            var problems = errors.Select(error => error.Message).ToList();
            if (problems.Count == 0 && status != CheckStatus.Current)
            {
                problems.Add(Explain(status));
            }

            var playable = new PlayablePacks(_app);
            return new CheckResult(status, playable.Items(), playable.Formulas, problems);
        }

        private static string Explain(CheckStatus status) => status switch
        {
            CheckStatus.Offline => "the CDN has not answered in time",
            CheckStatus.Stale => "by this phone's clock, the newest head has expired",
            _ => "downloads are still going on",
        };

        /// <summary>Hashes the playable packs' files on every core. Done while the network answers, it leaves none for the deadline.</summary>
        private static Task HashStoredPacksAsync(PlayablePacks playable) =>
            Tasks.ForEachAsync(playable.State.StoredItems(), Environment.ProcessorCount, async item =>
            {
                playable.FindOfferToPlay(item);

                // The pool's other work, such as reading the head, gets its turn.
                await Task.Yield();
            });

        private CheckStatus FindStatus(List<Exception> errors, bool isDone)
        {
            if (errors.Any(error => error is InvalidContentException))
            {
                return CheckStatus.Untrusted;
            }

            if (_head is null)
            {
                return CheckStatus.Offline;
            }

            if (errors.Count > 0 || !isDone)
            {
                return CheckStatus.Waiting;
            }

            return _app.Clock().ToUnixTimeSeconds() > _head.Expires ? CheckStatus.Stale : CheckStatus.Current;
        }

        private async Task RefreshAsync(Downloads downloads)
        {
            if (_headRequest == HeadRequest.None)
            {
                return;
            }

            var refresh = new Refresh(_app, downloads);
            Head head = await refresh.ReadHeadAsync(retry: _headRequest == HeadRequest.WithRetries);
            _head = head;
            await refresh.ApplyKillsAsync(head);
            try
            {
                await refresh.AdoptListAsync(head);
            }
            catch (IOException error) when (Disk.IsFull(error))
            {
                // The second try evicts for the pages.
                _app.Evictor.NoteFullDisk();
                await refresh.AdoptListAsync(head);
            }
        }

        /// <summary>Installs the offers that are not up to date. Meanwhile, only an offer fetched ahead can be evicted.</summary>
        private async Task FetchOffersAsync(Downloads downloads, Turn turn, CancellationToken cancellation)
        {
            var playable = new PlayablePacks(_app);
            var seen = new HashSet<string>();
            var offers = _findOffers(playable).Where(offer => seen.Add($"{offer.Item} {offer.Pack}")).ToList();
            var toInstall = offers.Where(offer => !playable.IsUpToDate(offer)).ToList();
            if (toInstall.Count == 0)
            {
                return;
            }

            _installer = new Installer(_app, downloads, Meter, turn, cancellation);
            if (turn.IsAhead)
            {
                await _installer.InstallAllAsync(toInstall, playable);
                return;
            }

            string lease = _app.Leases.Take(offers.Select(offer => offer.Pack));
            try
            {
                await _installer.InstallAllAsync(toInstall, playable);
            }
            finally
            {
                _app.Leases.Release(lease);
            }
        }
    }
}
