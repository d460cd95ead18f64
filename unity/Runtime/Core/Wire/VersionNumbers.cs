using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Packhouse
{
    /// <summary>The numbers of an app's version. They compare part by part, so 2.10 is after 2.3, and 2.3 equals 2.3.0.</summary>
    internal sealed class VersionNumbers
    {
        // Every JSON library reads an integer of this many digits exactly.
        private const int MaxDigits = 15;

        private readonly List<long> _parts;

        public VersionNumbers(IEnumerable<long> parts)
        {
            _parts = parts.ToList();
        }

        /// <summary>Returns the numbers that an app's version starts with, or null if it starts with none.</summary>
        public static VersionNumbers? Read(string text)
        {
            Match match = Regex.Match(text, @"\A[vV]?([0-9]+(?:\.[0-9]+)*)");
            string[] parts = match.Groups[1].Value.Split('.');
            if (!match.Success || parts.Any(part => part.Length > MaxDigits))
            {
                return null;
            }

            return new VersionNumbers(parts.Select(part => long.Parse(part, CultureInfo.InvariantCulture)));
        }

        /// <summary>Returns a negative number if this version is the earlier, zero if the two are equal, and else a positive one.</summary>
        public int Compare(VersionNumbers other)
        {
            for (int index = 0; index < Math.Max(_parts.Count, other._parts.Count); index++)
            {
                int order = _parts.ElementAtOrDefault(index).CompareTo(other._parts.ElementAtOrDefault(index));
                if (order != 0)
                {
                    return order;
                }
            }

            return 0;
        }
    }
}
