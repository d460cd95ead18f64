using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Decides what may be played, by the state as it was when this object was made. Every pack handed out is chosen here.</summary>
    internal sealed class PlayablePacks
    {
        private readonly App _app;
        private readonly AudienceInfo _audience;

        public PlayablePacks(App app)
        {
            _app = app;
            _audience = app.Audience;
            (State, List) = app.Store.Snapshot();
            Basis = FormattableString.Invariant($"{State.Root.Number} {app.Config.Channel} {app.Device.Platform} {app.Device.Api}");
        }

        public State State { get; }

        public ContentList List { get; }

        /// <summary>What a pack must have been verified for. See <see cref="Registration.Basis"/>.</summary>
        public string Basis { get; }

        /// <summary>Formulas are on until a head turns them off.</summary>
        public bool Formulas => State.Heads.GetValueOrDefault(_app.Config.Channel)?.Formulas ?? true;

        /// <summary>The required items, and then the owned ones.</summary>
        public IEnumerable<string> NeededItems => List.RequiredItems.Concat(_app.OwnedItems);

        /// <summary>Returns every item that can be played, with the hash of its pack.</summary>
        public SortedDictionary<string, string> Items()
        {
            var items = new SortedDictionary<string, string>(StringComparer.Ordinal);
            foreach (string item in State.StoredItems())
            {
                if (FindOfferToPlay(item) is Offer offer)
                {
                    items.Add(item, offer.Pack);
                }
            }

            return items;
        }

        /// <summary>Returns the playable items whose pack has a planned end, with that time.</summary>
        public SortedDictionary<string, DateTimeOffset> Ends()
        {
            var ends = new SortedDictionary<string, DateTimeOffset>(StringComparer.Ordinal);
            foreach (string item in State.StoredItems())
            {
                if (FindOfferToPlay(item)?.Until is DateTimeOffset until)
                {
                    ends.Add(item, until);
                }
            }

            return ends;
        }

        /// <summary>Returns each item whose preload is in the store, with the hash of that pack. Of several, the newest counts.</summary>
        public SortedDictionary<string, string> Preloaded()
        {
            var preloaded = new SortedDictionary<string, string>(StringComparer.Ordinal);
            foreach (string item in State.StoredItems())
            {
                if (List.Offers(item).Where(MayPreload).FirstOrDefault(IsHeld) is Offer offer)
                {
                    preloaded.Add(item, offer.Pack);
                }
            }

            return preloaded;
        }

        /// <summary>Returns those of the items that have offers, but none that this phone may take, or no room for the best.</summary>
        public SortedDictionary<string, SkipReason> Skipped(IEnumerable<string> items)
        {
            var skipped = new SortedDictionary<string, SkipReason>(StringComparer.Ordinal);
            foreach (string item in items)
            {
                IReadOnlyList<Offer> offers = List.Offers(item);
                Offer? best = UsableOffers(item).FirstOrDefault();
                if (offers.Count > 0 && best is null && WhySkipped(offers[0]) is SkipReason reason)
                {
                    skipped[item] = reason;
                }
                else if (best is not null && _app.Evictor.HadNoRoomFor(best.Pack) && !IsHeld(best))
                {
                    skipped[item] = SkipReason.NoRoom;
                }
            }

            return skipped;
        }

        /// <summary>Returns an item's offers that this phone may take, best first. Their packs may not be here yet.</summary>
        public IEnumerable<Offer> UsableOffers(string item) => List.Offers(item).Where(offer => WhySkipped(offer) is null);

        /// <summary>Returns the best usable offer of each item that has one.</summary>
        public List<Offer> BestOffers(IEnumerable<string> items) => items.SelectMany(item => UsableOffers(item).Take(1)).ToList();

        /// <summary>Returns the offers of stored packs that are damaged, have a new envelope, or must be verified again.</summary>
        public IEnumerable<Offer> OffersToRepair()
        {
            foreach (Registration registration in State.Registered.Values)
            {
                if (FindOfferIgnoringShare(registration.Item, registration.Pack) is Offer offer && !IsUpToDate(offer))
                {
                    yield return offer;
                }
            }
        }

        /// <summary>Returns what the phone lacks and will need of these items: first ordinary fallbacks, and then preloads.</summary>
        public List<Offer> OffersAhead(IEnumerable<string> items)
        {
            var fallbacks = new List<Offer>();
            var preloads = new List<Offer>();
            foreach (string item in items.Distinct().Where(item => List.Offers(item).Any(offer => offer.IsLimited || offer.IsPreload)))
            {
                var usable = UsableOffers(item).ToList();
                if (usable.Count > 0 && usable[0].IsLimited)
                {
                    fallbacks.AddRange(usable.Where(offer => !offer.IsLimited).Take(1));
                }

                preloads.AddRange(List.Offers(item).Where(MayPreload));
            }

            return fallbacks.Concat(preloads).Where(offer => !IsHeld(offer)).ToList();
        }

        public Offer? FindOfferToPlay(string item) => UsableOffers(item).FirstOrDefault(IsHeld);

        /// <summary>Returns the offer of this exact pack that is usable but for its share. A room's members must all play one pack.</summary>
        public Offer? FindOfferIgnoringShare(string item, string pack) =>
            List.Offers(item).FirstOrDefault(offer => offer.Pack == pack && WhySkipped(offer) is null or SkipReason.OutsideShare);

        public bool IsHeld(Offer offer) => FindValidRegistration(offer) is not null;

        /// <summary>Returns whether the pack is held, and is registered with the offer's envelope and the current basis.</summary>
        public bool IsUpToDate(Offer offer)
        {
            Registration? registration = State.Registered.GetValueOrDefault(offer.Pack);
            return registration?.Basis == Basis && registration.Envelope == offer.Envelope && IsHeld(offer);
        }

        /// <summary>Returns the pack's registration, if it is valid under the newest root and no file is damaged.</summary>
        public Registration? FindValidRegistration(Offer offer)
        {
            Registration? registration = State.Registered.GetValueOrDefault(offer.Pack);
            if (registration is not null && registration.Basis != Basis)
            {
                registration = VerifyAgain(offer, registration);
            }

            if (registration?.Item != offer.Item || !new HashSet<string>(registration.Closure).SetEquals(offer.Closure))
            {
                return null;
            }

            return registration.Paths.All(_app.Store.Files.Has) ? registration : null;
        }

        /// <summary>Returns, by pack hash, the listed size of each pack that these offers need and the store lacks.</summary>
        public Dictionary<string, PackSize> DownloadSizes(IEnumerable<Offer> offers)
        {
            HashSet<string> stored = State.StoredPacks();
            var chooser = new PackPatchChooser(State, _app.Device.Platform);
            var sizes = new Dictionary<string, PackSize>();
            foreach (Offer offer in offers.Where(offer => !IsHeld(offer)))
            {
                foreach (ListedPack pack in offer.Packs.Where(pack => pack.Hash == offer.Pack || !stored.Contains(pack.Hash)))
                {
                    long whole = pack.BytesOn(_app.Device.Platform) ?? 0;
                    sizes[pack.Hash] = new PackSize(whole, Math.Min(whole, chooser.Choose(pack)?.Bytes ?? whole));
                }
            }

            return sizes;
        }

        /// <summary>Returns an offer's packs by hash, or null if one is absent or damaged.</summary>
        /// <exception cref="InvalidContentException">One is malformed.</exception>
        public Dictionary<string, PackFile>? ReadPacks(Offer offer)
        {
            var packs = new Dictionary<string, PackFile>();
            foreach (string hash in offer.Closure)
            {
                byte[]? bytes = _app.Store.Files.Read(CdnPaths.Pack(hash));
                if (bytes is null)
                {
                    return null;
                }

                packs[hash] = new PackFile(bytes);
            }

            return packs;
        }

        /// <summary>Returns whether this phone could take the offer if it had started.</summary>
        private bool MayPreload(Offer offer) => WhySkipped(offer) == SkipReason.NotStarted && !offer.IsOnHold && offer.Includes(_app.Device.Id);

        private SkipReason? WhySkipped(Offer offer)
        {
            if (offer.HasUnknownNeed)
            {
                return SkipReason.UnknownNeed;
            }

            if (offer.Api > _app.Device.Api)
            {
                return SkipReason.NeedsNewerApp;
            }

            if (offer.Packs.Any(pack => pack.BytesOn(_app.Device.Platform) is null))
            {
                return SkipReason.NotOnPlatform;
            }

            if (offer.Audience is not null && !offer.Audience.Includes(_app.Device.Platform, _audience))
            {
                return SkipReason.OutsideAudience;
            }

            if (State.Kills.IncludesAny(offer.Closure))
            {
                return SkipReason.Killed;
            }

            if (HasFailedToLoad(offer))
            {
                return SkipReason.FailedToLoad;
            }

            if (offer.IsPreload)
            {
                return SkipReason.NotStarted;
            }

            if (offer.IsOnHold && !State.Registered.ContainsKey(offer.Pack))
            {
                return SkipReason.OnHold;
            }

            return offer.Includes(_app.Device.Id) ? null : SkipReason.OutsideShare;
        }

        private bool HasFailedToLoad(Offer offer)
        {
            LoadRecord? record = State.Loads.GetValueOrDefault(offer.Envelope);
            bool isLoading = _app.Store.PacksLoading.ContainsKey(offer.Pack);
            return record?.Api == _app.Device.Api && record.CurrentOutcome(isLoading) == LoadRecord.Failed;
        }

        /// <summary>Verifies a stored pack for the current basis. Returns its registration with this platform's assets, or null.</summary>
        private Registration? VerifyAgain(Offer offer, Registration registration)
        {
            try
            {
                byte[]? envelope = _app.Store.Files.Read(CdnPaths.Envelope(registration.Envelope));
                Dictionary<string, PackFile>? packs = ReadPacks(offer);
                if (envelope is null || packs is null)
                {
                    return null;
                }

                Trust.CheckEnvelope(envelope, offer, State.Root, _app);
                return registration with { Assets = Trust.CheckPacks(packs, offer, _app.Device).Keys.ToList() };
            }
            catch (InvalidContentException)
            {
                return null;
            }
        }
    }
}
