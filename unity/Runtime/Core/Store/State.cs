using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Everything that a phone remembers. It is immutable: a change returns a copy, or this state if it changes nothing.</summary>
    /// <remarks>Roots, heads, kills and the list only move forward, so two processes can apply their changes in any order.</remarks>
    internal sealed record State(IReadOnlyList<Root> Roots)
    {
        /// <summary>The newest root.</summary>
        public Root Root => Roots[Roots.Count - 1];

        /// <summary>The newest head of each channel.</summary>
        public IReadOnlyDictionary<string, Head> Heads { get; init; } = new Dictionary<string, Head>();

        public Kills Kills { get; init; } = new(new HashSet<string>(), Root: 0, Applied: "");

        public AdoptedList? Adopted { get; init; }

        /// <summary>The stored packs, by pack hash.</summary>
        public IReadOnlyDictionary<string, Registration> Registered { get; init; } = new Dictionary<string, Registration>();

        /// <summary>The load records, by envelope hash.</summary>
        public IReadOnlyDictionary<string, LoadRecord> Loads { get; init; } = new Dictionary<string, LoadRecord>();

        /// <summary>The leases, by a random id.</summary>
        public IReadOnlyDictionary<string, Lease> Leases { get; init; } = new Dictionary<string, Lease>();

        public IEnumerable<string> PagePaths => Adopted?.Pages.Select(page => page.Path) ?? Enumerable.Empty<string>();

        public HashSet<string> StoredItems() => new(Registered.Values.Select(registration => registration.Item));

        /// <summary>Returns the hashes of the registered packs and of their pins.</summary>
        public HashSet<string> StoredPacks() => new(Registered.Values.SelectMany(registration => registration.Closure));

        public bool IsOfAnotherRegistry(Root appRoot) => Roots.Any(appRoot.Contradicts);

        public State WithRoot(Root root) => root.Number <= Root.Number ? this : this with { Roots = Roots.Append(root).ToList() };

        public State WithHead(Head head)
        {
            if (Heads.TryGetValue(head.Channel, out Head? known) && !known.Order.IsBefore(head.Order))
            {
                return this;
            }

            return this with { Heads = CopyWith(Heads, head.Channel, head) };
        }

        /// <summary>Takes the union of kills that were seen under one root. Otherwise keeps those of the later root.</summary>
        public State WithKills(Kills kills)
        {
            if (kills.Root < Kills.Root)
            {
                return this;
            }

            if (kills.Root == Kills.Root)
            {
                kills = kills with { Packs = new HashSet<string>(kills.Packs.Concat(Kills.Packs)) };
            }

            return this with { Kills = kills };
        }

        /// <summary>Adopts a list, unless a newer one of the same channel is adopted.</summary>
        public State WithList(AdoptedList list)
        {
            if (Adopted?.Channel == list.Channel && list.Order.IsBefore(Adopted.Order))
            {
                return this;
            }

            return this with { Adopted = list };
        }

        /// <summary>Adds an entry to the excerpt, if the list that it was read from is still the adopted one.</summary>
        public State WithExcerptEntry(string listHash, string item, Entry entry)
        {
            if (Adopted?.Hash != listHash || Adopted.Excerpt.ContainsKey(item))
            {
                return this;
            }

            return this with { Adopted = Adopted with { Excerpt = CopyWith(Adopted.Excerpt, item, entry) } };
        }

        /// <summary>Registers a pack. Only its first arrival counts as a use.</summary>
        public State WithRegistration(Registration registration)
        {
            long used = Registered.GetValueOrDefault(registration.Pack)?.Used ?? NextUse();
            return this with { Registered = CopyWith(Registered, registration.Pack, registration with { Used = used }) };
        }

        /// <summary>Makes these packs the most recently used. One that is not stored is ignored.</summary>
        public State WithUsed(IEnumerable<string> packs)
        {
            long used = NextUse();
            State state = this;
            foreach (string pack in packs.Where(Registered.ContainsKey))
            {
                state = state with { Registered = CopyWith(state.Registered, pack, Registered[pack] with { Used = used }) };
            }

            return state;
        }

        public State WithoutPacks(IReadOnlyCollection<string> packs) =>
            packs.Any(Registered.ContainsKey) ? this with { Registered = CopyWithout(Registered, packs) } : this;

        public State WithLoad(string envelope, LoadRecord record) => this with { Loads = CopyWith(Loads, envelope, record) };

        /// <summary>Changes a load record, if it still exists.</summary>
        public State WithChangedLoad(string envelope, Func<LoadRecord, LoadRecord> change) =>
            Loads.TryGetValue(envelope, out LoadRecord? record) ? WithLoad(envelope, change(record)) : this;

        public State WithoutLoads(IReadOnlyCollection<string> envelopes) =>
            envelopes.Any(Loads.ContainsKey) ? this with { Loads = CopyWithout(Loads, envelopes) } : this;

        public State WithLease(string id, Lease lease) => this with { Leases = CopyWith(Leases, id, lease) };

        public State WithoutLeases(IReadOnlyCollection<string> ids) =>
            ids.Any(Leases.ContainsKey) ? this with { Leases = CopyWithout(Leases, ids) } : this;

        /// <summary>Adds a shipped store's roots, head, kills, list and packs. As with the CDN's, only what is newer counts.</summary>
        public State WithShipped(State shipped, string channel)
        {
            if (shipped.Adopted?.Channel != channel || !shipped.Heads.TryGetValue(channel, out Head? shippedHead))
            {
                return this;
            }

            if (Adopted?.Channel == channel && Heads.TryGetValue(channel, out Head? head) && !head.Order.IsBefore(shipped.Adopted.Order))
            {
                return this;
            }

            State state = this;
            foreach (Root root in shipped.Roots)
            {
                state = state.WithRoot(root);
            }

            var registered = new Dictionary<string, Registration>(Registered);
            foreach ((string pack, Registration registration) in shipped.Registered)
            {
                registered.TryAdd(pack, registration);
            }

            return state.WithHead(shippedHead).WithKills(shipped.Kills).WithList(shipped.Adopted) with { Registered = registered };
        }

        private static Dictionary<string, T> CopyWith<T>(IReadOnlyDictionary<string, T> values, string key, T value) =>
            new(values) { [key] = value };

        private static Dictionary<string, T> CopyWithout<T>(IReadOnlyDictionary<string, T> values, IEnumerable<string> keys)
        {
            var removed = new HashSet<string>(keys);
            return new Dictionary<string, T>(values.Where(pair => !removed.Contains(pair.Key)));
        }

        private long NextUse() => Registered.Values.Select(registration => registration.Used).DefaultIfEmpty().Max() + 1;
    }
}
