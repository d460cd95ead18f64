using System;

namespace Packhouse.Play
{
    /// <summary>A value that a formula reads, such as <c>alive</c>, <c>counter(hits)</c> or <c>distance(lift,floor)</c>.</summary>
    internal sealed class FormulaInput
    {
        public static readonly FormulaInput Time = new("time", "time");

        private readonly long _storedPerOne;

        public FormulaInput(string key, string unit)
        {
            Key = key;
            Unit = unit;
            _storedPerOne = StoredPerOneOf(unit);
            string[] parts = key.TrimEnd(')').Split('(', 2);
            Name = parts[0];
            Ids = parts.Length == 1 ? Array.Empty<string>() : parts[1].Split(',');
        }

        public string Key { get; }

        public string Unit { get; }

        /// <summary>The key without its ids.</summary>
        public string Name { get; }

        /// <summary>The ids between the key's brackets.</summary>
        public string[] Ids { get; }

        /// <summary>Returns how many stored units make a metre, a second, a turn or 1.</summary>
        public static long StoredPerOneOf(string unit) => unit.Split('/')[0] switch
        {
            "length" => Units.Metre,
            "time" => Units.TicksPerSecond,
            "angle" => Units.Turn,
            "plain" => Units.PlainOne,
            "count" => 1,
            _ => throw Malformed.Because($"\"{unit}\" is not a unit"),
        };

        /// <summary>Converts stored units to Q16.16 metres, seconds or turns. The result is rounded, and saturates.</summary>
        public long ToFixed(long stored) => Fixed.Saturate(Fixed.ToNearest(stored * Fixed.One, _storedPerOne));
    }
}
