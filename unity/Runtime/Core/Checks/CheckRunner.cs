using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Starts a phone's checks in the background, and waits for as much of each as the app has time for.</summary>
    internal sealed class CheckRunner
    {
        private static readonly TimeSpan ProgressInterval = TimeSpan.FromMilliseconds(50);

        private readonly App _app;
        private readonly List<Turn> _line = new();
        private volatile Check? _latest;

        public CheckRunner(App app)
        {
            _app = app;
        }

        /// <summary>The most recent check that asked for the head, but for those of size queries.</summary>
        public Check? Latest => _latest;

        /// <summary>Runs a check, and returns it when it is done or the splash's time is up. It then goes on in the background.</summary>
        /// <exception cref="OperationCanceledException">It was cancelled, or the phone was disposed, and it has stopped.</exception>
        public Task<Check> RunAsync(
            HeadRequest headRequest,
            Priority priority,
            Func<PlayablePacks, IEnumerable<Offer>> findOffers,
            IProgress<DownloadProgress>? progress,
            CancellationToken cancellation,
            Func<PlayablePacks, List<Offer>>? findAhead = null)
        {
            var check = new Check(_app, headRequest, findOffers) { FindAhead = findAhead };
            if (headRequest != HeadRequest.None)
            {
                _latest = check;
            }

            return RunUntilDeadlineAsync(check, priority, progress, cancellation);
        }

        /// <summary>Brings the kills and the list up to date, under the splash's deadline, and fetches no pack.</summary>
        public Task RefreshListAsync(CancellationToken cancellation) =>
            RunUntilDeadlineAsync(new Check(_app, HeadRequest.Once, _ => Array.Empty<Offer>()), Priority.Background, progress: null, cancellation);

        private async Task<Check> RunUntilDeadlineAsync(
            Check check, Priority priority, IProgress<DownloadProgress>? progress, CancellationToken cancellation)
        {
            var turn = new Turn(_line, priority);
            Task running = _app.Background.Start(() => RunToEndAsync(check, turn, cancellation));
            var waited = Stopwatch.StartNew();
            DownloadProgress shown = default;
            bool isOver = false;
            while (!isOver)
            {
                await Task.WhenAny(running, Task.Delay(ProgressInterval, CancellationToken.None));
                isOver = running.IsCompleted || waited.Elapsed >= _app.Limits.SplashTimeout;
                shown = Show(check.Meter.Read(), shown, progress);
            }

            turn.NoteDeadline();
            if (running.IsCompleted)
            {
                await running;
            }

            cancellation.ThrowIfCancellationRequested();
            _app.Background.Closing.ThrowIfCancellationRequested();
            return check;
        }

        /// <summary>Reports the progress if it has changed. The first report shows zero bytes.</summary>
        private static DownloadProgress Show(DownloadProgress current, DownloadProgress shown, IProgress<DownloadProgress>? progress)
        {
            if (shown.Total == 0 && current.Done > 0)
            {
                progress?.Report(new DownloadProgress(0, current.Total));
            }

            if (current != shown)
            {
                progress?.Report(current);
            }

            return current;
        }

        private async Task RunToEndAsync(Check check, Turn turn, CancellationToken cancellation)
        {
            await RunOnLineAsync(check, turn, cancellation);
            _app.Reports.StartSending();
            if (check.FindAhead is not null && check.HasNewestList && _app.Limits.FetchAhead)
            {
                _ = _app.Background.Start(() => FetchAheadAsync(check.FindAhead, cancellation));
            }
        }

        /// <summary>Fetches what the phone will need later. It is a check of its own, so the app sees no progress or status.</summary>
        private async Task FetchAheadAsync(Func<PlayablePacks, List<Offer>> findOffers, CancellationToken cancellation)
        {
            if (!_app.Background.Closing.IsCancellationRequested && findOffers(new PlayablePacks(_app)).Count > 0)
            {
                await RunOnLineAsync(new Check(_app, HeadRequest.None, findOffers), new Turn(_line, Priority.Ahead), cancellation);
            }
        }

        private async Task RunOnLineAsync(Check check, Turn turn, CancellationToken cancellation)
        {
            // Cancelling by a timer keeps the check's own clean-up off the thread that cancels.
            using var stop = CancellationTokenSource.CreateLinkedTokenSource(_app.Background.Closing);
            using CancellationTokenRegistration link = cancellation.Register(() => stop.CancelAfter(0));
            using (turn)
            {
                await check.RunAsync(turn, stop.Token);
            }
        }
    }
}
