using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The names that packs and profiles write.</summary>
    internal static class Names
    {
        // Each is in the order of its enum.
        public static readonly string[] Tiers = { "low", "medium", "high" };
        public static readonly string[] GoreLevels = { "low", "medium", "extreme" };

        /// <summary>Returns the items of a list that may be left out.</summary>
        public static IReadOnlyList<JsonValue> ListOrEmpty(this JsonValue owner, string key) =>
            owner.Find(key)?.AsList() ?? Array.Empty<JsonValue>();

        /// <summary>Returns the names in a list that may be left out.</summary>
        public static string[] TextsOrEmpty(this JsonValue owner, string key) => owner.ListOrEmpty(key).Select(name => name.AsText()).ToArray();
    }
}
