using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Lists the public keys of every role.</summary>
    internal sealed class Root
    {
        public const string PayloadType = "application/vnd.packhouse.root+json";

        public Root(Fields fields)
        {
            Json = fields.Json;
            Number = fields.Integer("number", min: 1);
            Threshold = fields.Integer("threshold", min: 1);
            Fields keys = fields.Child("keys");
            RootKeys = keys.Texts("root", TextRule.Hash);
            HeadKeys = keys.Texts("head", TextRule.Hash);
            LiveKeys = keys.Texts("live", TextRule.Hash);
            TestKeys = keys.Texts("test", TextRule.Hash);
        }

        public JsonValue Json { get; }

        public long Number { get; }

        public long Threshold { get; }

        public IReadOnlyList<string> RootKeys { get; }

        public IReadOnlyList<string> HeadKeys { get; }

        public IReadOnlyList<string> LiveKeys { get; }

        public IReadOnlyList<string> TestKeys { get; }

        /// <summary>Returns whether the other root has this one's number and differs, so that it is another registry's.</summary>
        public bool Contradicts(Root other)
        {
            bool isSame = Threshold == other.Threshold
                && RootKeys.SequenceEqual(other.RootKeys)
                && HeadKeys.SequenceEqual(other.HeadKeys)
                && LiveKeys.SequenceEqual(other.LiveKeys)
                && TestKeys.SequenceEqual(other.TestKeys);
            return Number == other.Number && !isSame;
        }
    }
}
