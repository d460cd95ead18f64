using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>What the content list says of one item.</summary>
    internal sealed class Entry
    {
        private Entry(string item, Fields fields)
        {
            Json = fields.Json;
            IsRequired = fields.Flag("required");
            Offers = fields.Children("offers", offer => new Offer(item, offer));
        }

        public JsonValue Json { get; }

        public bool IsRequired { get; }

        /// <summary>The offers, in order of preference.</summary>
        public IReadOnlyList<Offer> Offers { get; }

        public static Entry Read(Fields entries, string item) => new(item, entries.Child(item));
    }
}
