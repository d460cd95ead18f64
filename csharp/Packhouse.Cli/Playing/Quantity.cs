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
        private static readonly Regex NumberAndSuffix = new(@"^([-+]?[0-9.]{1,20}(?:[eE][-+]?[0-9])?)\s*(.*)$");

        private static readonly Dictionary<string, Scale[]> ScalesByDimension = new()
        {
            ["time"] = new Scale[] { new("s", 1, Units.TicksPerSecond), new("ms", 1000, Units.TicksPerSecond), new("t", 1, 1) },
            ["length"] = new Scale[] { new("m", 1, Units.Metre), new("cm", 1, 10), new("mm", 1, 1) },
            ["angle"] = new Scale[] { new("deg", 360, Units.Turn), new("turn", 1, Units.Turn), new("°", 360, Units.Turn) },
            ["plain"] = new Scale[] { new("", 1, Units.PlainOne), new("%", 100, Units.PlainOne) },
        };

        /// <summary>Returns a quantity in stored units, rounded to the nearest. The unit may be a rate, such as <c>length/s</c>.</summary>
        /// <exception cref="RefusalException">The text is no quantity in that unit, or is too large.</exception>
        public static long Parse(string text, string unit)
        {
            if (ReadUnrounded(text, unit) is not decimal unrounded)
            {
                string examples = string.Join(" or ", ScalesOf(unit).Select(scale => $"2{scale.Suffix}"));
                throw Script.Mistake($"\"{text}\" is not a {unit} value", $"Write a number with its unit, such as {examples}.");
            }

            decimal stored = Math.Round(unrounded, MidpointRounding.AwayFromZero);
            return Math.Abs(stored) <= int.MaxValue ? (long)stored : throw Script.Mistake($"\"{text}\" is too large", "Write a smaller value.");
        }

        /// <summary>Returns a quantity in stored units with its fraction, or null if the text is no quantity in that unit.</summary>
        public static decimal? ReadUnrounded(string text, string unit)
        {
            GroupCollection parts = NumberAndSuffix.Match(text).Groups;
            Scale? scale = ScalesOf(unit).FirstOrDefault(scale => scale.Suffix == parts[2].Value);
            if (scale is null || !decimal.TryParse(parts[1].Value, NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number))
            {
                return null;
            }

            // Any number past these bounds is too large in every unit, and its product would overflow.
            return Math.Clamp(number, long.MinValue, long.MaxValue) * scale.Stored / scale.Written;
        }

        private static IEnumerable<Scale> ScalesOf(string unit)
        {
            string dimension = unit.Split('/')[0];
            string rate = unit.Substring(dimension.Length);
            return ScalesByDimension[dimension].Select(scale => scale with { Suffix = scale.Suffix + rate });
        }

        /// <summary>A suffix, and how many of it are written for how many stored units.</summary>
        private sealed record Scale(string Suffix, long Written, long Stored);
    }
}
