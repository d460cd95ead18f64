using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Opens a pack for the game, and records whether the game could load it. Its methods do disk work.</summary>
    internal sealed class Load
    {
        private const int ReportIdBytes = 16;

        private readonly App _app;
        private readonly Offer _offer;
        private readonly string _lease;
        private bool _isCounted;

        private Load(App app, Offer offer, string lease)
        {
            _app = app;
            _offer = offer;
            _lease = lease;
        }

        /// <summary>Hands out the best offer whose files are whole. If hashing finds damage, it asks for the next offer.</summary>
        /// <exception cref="NotPlayableException">There is none.</exception>
        public static PackHandle Begin(App app, string item, Func<PlayablePacks, Offer?> findOffer)
        {
            var tried = new HashSet<string>();
            while (true)
            {
                var playable = new PlayablePacks(app);
                Offer? offer = findOffer(playable);
                if (offer is null || !tried.Add(offer.Pack))
                {
                    throw new NotPlayableException($"This phone has no pack of {item} that it may play. Fetch the item first.");
                }

                // The lease comes first, so that nothing removes a file after it is hashed.
                string lease = app.Leases.Take(new[] { offer.Pack });
                Pack? pack = Open(app, playable, offer);
                if (pack is not null)
                {
                    return new Load(app, offer, lease).HandOut(pack);
                }

                app.Leases.Release(lease);
            }
        }

        private static Pack? Open(App app, PlayablePacks playable, Offer offer)
        {
            try
            {
                Dictionary<string, PackFile>? files = playable.ReadPacks(offer);
                return files is null ? null : Pack.Open(offer.Pack, files, app.Device.Platform, app.Store.Files.OpenAsset);
            }
            catch (InvalidContentException)
            {
                // A shipped store was verified by another reader, which may be less strict.
                return null;
            }
        }

        private PackHandle HandOut(Pack pack)
        {
            // Four players in one skin count as one load, because the game cannot confirm between them.
            _isCounted = _app.Store.PacksLoading.TryAdd(_offer.Pack, true);
            if (_isCounted)
            {
                RecordStart();
            }

            return new PackHandle(
                pack,
                recordOutcome: outcome => _app.Background.Enqueue(() => RecordOutcome(outcome)),
                release: () => _app.Background.Enqueue(End),
                _offer);
        }

        /// <summary>Saves that a load began before the game touches the pack, since a pack that crashes it leaves no other trace.</summary>
        private void RecordStart()
        {
            string newReportId = Hashes.RandomId(ReportIdBytes);
            _app.Store.Update(state =>
            {
                LoadRecord? record = state.Loads.GetValueOrDefault(_offer.Envelope);
                if (record is null || record.Api != _app.Device.Api)
                {
                    string? knownId = state.Loads.Values.FirstOrDefault(other => other.Pack == _offer.Pack)?.ReportId;
                    record = new LoadRecord(_offer.Item, _offer.Pack, _app.Device.Api, knownId ?? newReportId);
                }

                record = record with { Unconfirmed = record.Unconfirmed + 1 };
                return state.WithLoad(_offer.Envelope, record).WithUsed(new[] { _offer.Pack });
            });
        }

        private void RecordOutcome(string outcome)
        {
            _app.Store.Update(state => state.WithChangedLoad(_offer.Envelope, record => record with { Outcome = outcome, Unconfirmed = 0 }));
            StopLoading();
            _app.Reports.StartSending();
        }

        private void End()
        {
            StopLoading();
            _app.Leases.Release(_lease);
        }

        private void StopLoading()
        {
            if (_isCounted)
            {
                _isCounted = false;
                _app.Store.PacksLoading.TryRemove(_offer.Pack, out _);
            }
        }
    }
}
