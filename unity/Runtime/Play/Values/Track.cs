using System;

namespace Packhouse.Play
{
    /// <summary>Keyframes, ready to be sampled. Before its first key and after its last, a track holds that key.</summary>
    internal sealed class Track
    {
        private readonly long[] _ticks;
        private readonly Ease[] _eases;
        private readonly Value[] _values;

        /// <summary>Reads a list of at least one <c>{at, value, ease}</c>, in order of time.</summary>
        public Track(Value keyframes)
        {
            Malformed.Unless(keyframes.Count > 0, "a track has no keys");
            _ticks = Array.ConvertAll(keyframes.Items, key => key["at"].Number);
            _eases = Array.ConvertAll(keyframes.Items, key => Easing.Of(key["ease"]));
            _values = Array.ConvertAll(keyframes.Items, key => key["value"]);
        }

        /// <summary>The tick of the last key.</summary>
        public long Length => _ticks[_ticks.Length - 1];

        /// <summary>Returns how many of some rising times are no later than a time.</summary>
        public static int KeysPassed(long[] times, long time)
        {
            int passed = 0;
            int end = times.Length;
            while (passed < end)
            {
                int middle = (passed + end) >> 1;
                if (times[middle] <= time)
                {
                    passed = middle + 1;
                }
                else
                {
                    end = middle;
                }
            }

            return passed;
        }

        /// <summary>Returns the values on either side of a tick, and how far it is from one to the other.</summary>
        public TrackPosition Locate(long tick)
        {
            int passed = KeysPassed(_ticks, tick);
            int before = Math.Max(passed - 1, 0);
            if (passed == 0 || passed == _ticks.Length)
            {
                return new TrackPosition(_values[before], _values[before], 0);
            }

            long elapsed = Fixed.ToNearest((tick - _ticks[before]) * Fixed.One, _ticks[passed] - _ticks[before]);
            return new TrackPosition(_values[before], _values[passed], _eases[passed].Apply(elapsed));
        }
    }

    /// <summary>A moment between two keys of a track.</summary>
    internal readonly struct TrackPosition
    {
        public TrackPosition(Value from, Value to, long share)
        {
            From = from;
            To = to;
            Share = share;
        }

        public Value From { get; }

        public Value To { get; }

        /// <summary>The eased share of the way, in Q16.16.</summary>
        public long Share { get; }

        public Point Point => Point.Blend(From.Point, To.Point, Share);

        /// <summary>The value of a track that cannot be blended. It changes only at the very end.</summary>
        public Value Held => Share >= Fixed.One ? To : From;

        /// <summary>The number, with formulas off.</summary>
        public long Fallback => Fixed.Blend(From.Fallback, To.Fallback, Share);

        /// <summary>Returns the number, with the formulas in its keys worked out at a tick.</summary>
        public long NumberAt(long tick) => Fixed.Blend(From.At(tick), To.At(tick), Share);
    }
}
