using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>The killed packs that the phone knows of.</summary>
    /// <param name="Packs">Their hashes.</param>
    /// <param name="Root">The number of the root under which they were seen.</param>
    /// <param name="Applied">The hash of the last kill list that was applied.</param>
    internal sealed record Kills(HashSet<string> Packs, long Root, string Applied)
    {
        public bool IncludesAny(IEnumerable<string> packs) => Packs.Overlaps(packs);
    }

    /// <summary>The content list that the phone uses.</summary>
    /// <param name="Channel">The channel of the head that named it.</param>
    /// <param name="Order">The place of that head.</param>
    /// <param name="Hash">The hash of the list.</param>
    /// <param name="Pages">Its pages.</param>
    /// <param name="Excerpt">A copy of the entries of required and stored items, so that most launches parse no page.</param>
    internal sealed record AdoptedList(
        string Channel, HeadOrder Order, string Hash, IReadOnlyList<ListFile> Pages, IReadOnlyDictionary<string, Entry> Excerpt);

    /// <summary>Records that an offered pack, its envelope, its pins and their assets were all stored and verified.</summary>
    /// <param name="Item">The pack's item.</param>
    /// <param name="Closure">The hash of the pack, followed by those of its pins.</param>
    /// <param name="Assets">The hashes of their assets.</param>
    /// <param name="Envelope">The hash of the envelope.</param>
    /// <param name="Channel">The envelope's channel.</param>
    /// <param name="Basis">The root, channel, platform and api that it was verified for.</param>
    /// <param name="Used">Higher for a pack that was used more recently. It is no time, because the clock may be wrong.</param>
    internal sealed record Registration(
        string Item, IReadOnlyList<string> Closure, IReadOnlyList<string> Assets, string Envelope, string Channel, string Basis, long Used)
    {
        public string Pack => Closure[0];

        public IEnumerable<string> Paths =>
            Closure.Select(CdnPaths.Pack).Concat(Assets.Select(CdnPaths.Asset)).Prepend(CdnPaths.Envelope(Envelope));
    }

    /// <summary>Records how a pack has loaded, under one envelope and one api.</summary>
    /// <param name="Item">The pack's item.</param>
    /// <param name="Pack">The pack's hash.</param>
    /// <param name="Api">The app's api.</param>
    /// <param name="ReportId">The id in this phone's reports on the pack.</param>
    /// <param name="Unconfirmed">How many loads in a row were neither confirmed nor failed.</param>
    /// <param name="Outcome">What the game last said.</param>
    /// <param name="Reported">What the registry was last told.</param>
    internal sealed record LoadRecord(
        string Item, string Pack, long Api, string ReportId, long Unconfirmed = 0, string? Outcome = null, string? Reported = null)
    {
        public const string Loaded = "loaded";
        public const string Failed = "failed";

        // One unconfirmed load may mean that the player closed the app. Three in a row mean that the pack crashes it.
        private const int UnconfirmedLoadsToFail = 3;

        /// <summary>Returns what the game last said, or "failed" after too many unconfirmed loads that have all ended.</summary>
        public string? CurrentOutcome(bool isLoading) => Unconfirmed >= UnconfirmedLoadsToFail && !isLoading ? Failed : Outcome;
    }

    /// <summary>Keeps packs from being removed while they are loaded, in a room's table, or being fetched.</summary>
    /// <param name="Process">The name of the file in <c>running/</c> that its process keeps locked.</param>
    /// <param name="Packs">The packs' hashes.</param>
    internal sealed record Lease(string Process, IReadOnlyList<string> Packs);
}
