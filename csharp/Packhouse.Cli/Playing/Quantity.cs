using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>Reads a quantity in a script, such as <c>1.5m</c> or <c>20%</c>.</summary>
    internal static class Quantity
    {
        private static readonly Regex NumberAndSuffix = new(@"^([-+]?[0-9.]{1,18}(?:[eE][-+]?[0-9])?)\s*(.*)$");

        // For each suffix, how many of it are written for how many stored units.
        private static readonly Dictionary<string, (string Suffix, long Written, long Stored)[]> ScalesByDimension = new()
        {
            ["time"] = new[] { ("s", 1L, Units.TicksPerSecond), ("ms", 1000L, Units.TicksPerSecond), ("t", 1L, 1L) },
            ["length"] = new[] { ("m", 1L, Units.Metre), ("cm", 1L, 10L), ("mm", 1L, 1L) },
            ["angle"] = new[] { ("deg", 360L, Units.Turn), ("turn", 1L, Units.Turn), ("°", 360L, (long)Units.Turn) },
            ["plain"] = new[] { ("", 1L, Units.PlainOne), ("%", 100L, (long)Units.PlainOne) },
        };

        /// <summary>Returns a quantity in stored units, rounded to the nearest. The unit may be a rate, such as <c>length/s</c>.</summary>
        /// <exception cref="RefusalException">The text is no quantity in that unit, or is too large.</exception>
        public static long Parse(string text, string unit)
        {
            string dimension = unit.Split('/')[0];
            string rate = unit.Substring(dimension.Length);
            GroupCollection parts = NumberAndSuffix.Match(text).Groups;
            (string Suffix, long Written, long Stored)[] scales = ScalesByDimension[dimension];
            int index = Array.FindIndex(scales, scale => scale.Suffix + rate == parts[2].Value);
            if (index < 0 || !decimal.TryParse(parts[1].Value, NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number))
            {
                string examples = string.Join(" or ", scales.Select(scale => $"2{scale.Suffix}{rate}"));
                throw Script.Mistake($"\"{text}\" is not a {unit} value", $"Write a number with its unit, such as {examples}.");
            }

            // Any number past this is too large in every unit, and would overflow below.
            number = Math.Clamp(number, long.MinValue, long.MaxValue);
            decimal stored = Math.Round(number * scales[index].Stored / scales[index].Written, MidpointRounding.AwayFromZero);
            return Math.Abs(stored) <= int.MaxValue ? (long)stored : throw Script.Mistake($"\"{text}\" is too large", "Write a smaller value.");
        }
    }
}
