using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Says which packs are dead, which are pinned, and in what order the others go. See "The store" in the protocol.</summary>
    internal static class EvictionRules
    {
        // An owned item keeps its current live pack and the one before it.
        private const int LivePacksPinnedPerOwnedItem = 2;

        /// <summary>Returns the hashes of the stored packs that can never be played again.</summary>
        public static List<string> DeadPacks(PlayablePacks playable, App app) =>
            playable.State.Registered.Values.Where(stored => IsDead(stored, playable, app)).Select(stored => stored.Pack).ToList();

        /// <summary>Returns the packs that are not pinned: those not offered, then preloads, then the rest, each by least recent use.</summary>
        public static List<Registration> EvictionOrder(PlayablePacks playable, App app, bool pinsPrevious)
        {
            HashSet<string> pinned = PinnedPacks(playable, app, pinsPrevious);
            return playable.State.Registered.Values
                .Where(stored => !pinned.Contains(stored.Pack))
                .OrderBy(stored => playable.List.HasOffer(stored.Item, stored.Pack))
                .ThenBy(stored => playable.List.HasStartedOffer(stored.Item, stored.Pack))
                .ThenBy(stored => stored.Used)
                .ToList();
        }

        private static bool IsDead(Registration stored, PlayablePacks playable, App app)
        {
            if (playable.State.Kills.IncludesAny(stored.Closure) || !Channels.Accepts(app.Config.Channel, stored.Channel))
            {
                return true;
            }

            if (!playable.List.IsComplete || playable.List.HasOffer(stored.Item, stored.Pack))
            {
                return false;
            }

            // Until the item's new pack is here, the old pack's assets may save a download.
            return playable.List.Offers(stored.Item).Count == 0 || playable.FindOfferToPlay(stored.Item) is not null;
        }

        private static HashSet<string> PinnedPacks(PlayablePacks playable, App app, bool pinsPrevious)
        {
            int livePacksPerOwnedItem = pinsPrevious ? LivePacksPinnedPerOwnedItem : 1;
            HashSet<string> pinned = app.Leases.LeasedPacks();
            foreach (string item in playable.NeededItems)
            {
                var offers = playable.UsableOffers(item).ToList();
                var held = offers.Select(playable.FindValidRegistration).OfType<Registration>().ToList();
                pinned.UnionWith(offers.Take(1).Select(offer => offer.Pack));
                pinned.UnionWith(held.Take(1).Select(stored => stored.Pack));
                if (pinsPrevious && offers.Find(offer => !offer.IsLimited && playable.IsHeld(offer)) is Offer toReturnTo)
                {
                    pinned.Add(toReturnTo.Pack);
                }

                if (app.Owns(item))
                {
                    IEnumerable<Registration> live = held.Where(stored => stored.Channel == Channels.Live);
                    pinned.UnionWith(live.Take(livePacksPerOwnedItem).Select(stored => stored.Pack));
                }
            }

            foreach (Registration stored in playable.State.Registered.Values.Where(stored => pinned.Contains(stored.Pack)).ToList())
            {
                pinned.UnionWith(stored.Closure);
            }

            return pinned;
        }
    }
}
