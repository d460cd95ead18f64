using System;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Tells the registry whether packs loaded. A report that is not accepted is sent again after the next load or check.</summary>
    internal sealed class Reports
    {
        private const string Name = "a load report";

        private readonly App _app;
        private readonly PathLocks _turns = new();

        public Reports(App app)
        {
            _app = app;
        }

        /// <summary>Posts the unsent reports in the background, if the config names a place for them.</summary>
        public void StartSending()
        {
            if (_app.Config.Reports is string url)
            {
                _ = _app.Background.Start(() => SendAllAsync(url, _app.Background.Closing));
            }
        }

        private async Task SendAllAsync(string url, CancellationToken cancellation)
        {
            try
            {
                using IDisposable turn = await _turns.LockAsync(url, cancellation);
                foreach ((string envelope, LoadRecord record) in _app.Store.State.Loads)
                {
                    string? outcome = record.CurrentOutcome(isLoading: _app.Store.PacksLoading.ContainsKey(record.Pack));
                    if (outcome is not null && outcome != record.Reported && await PostAsync(url, record, outcome, cancellation))
                    {
                        _app.Store.Update(state => state.WithChangedLoad(envelope, sent => sent with { Reported = outcome }));
                    }
                }
            }
            catch (Exception error) when (error is UnavailableException or OperationCanceledException)
            {
                // The rest stay unsent.
            }
        }

        /// <summary>Returns whether the registry accepted a report.</summary>
        /// <exception cref="UnavailableException">It is out of reach or busy, so no other report should be tried.</exception>
        private async Task<bool> PostAsync(string url, LoadRecord record, string outcome, CancellationToken cancellation)
        {
            byte[] body = new JsonMembers
            {
                { "format", 1 },
                { "pack", record.Pack },
                { "id", record.ReportId },
                { "outcome", outcome },
                { "channel", _app.Config.Channel },
                { "platform", _app.Device.Platform },
                { "api", record.Api },
            }.ToBytes();
            using var exchange = new Exchange(Name, _app.Limits.StallTimeout, cancellation);
            TransportResponse response = await exchange.SendAsync(_app, new TransportRequest(url, body));
            if (response.Status is 429 or >= 500)
            {
                throw new UnavailableException($"{Name}: the registry answered {response.Status}");
            }

            return response.Status is >= 200 and <= 299;
        }
    }
}
