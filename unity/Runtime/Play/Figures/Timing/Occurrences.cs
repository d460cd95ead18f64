using System;

namespace Packhouse.Play.Figures
{
    /// <summary>The ticks at which one of the wearer's events happens. They come round again after each loop.</summary>
    internal sealed class Occurrences
    {
        private const int RememberedReports = 4;

        // An event that a game reports happens only once, so it has a loop that never comes round.
        private const long EndlessLoop = 1L << 32;

        private readonly long[] _ticks;

        private Occurrences(long loop, long[] ticks, int count)
        {
            Loop = loop;
            _ticks = ticks;
            Count = count;
        }

        public long Loop { get; }

        public int Count { get; private set; }

        public static Occurrences InLoop(long loop, Value ticks) => new(loop, Array.ConvertAll(ticks.Items, tick => tick.Number), ticks.Count);

        /// <summary>Returns an empty list, for the events that a game will report.</summary>
        public static Occurrences Reported() => new(EndlessLoop, new long[RememberedReports], 0);

        /// <summary>Returns the ticks since one of the occurrences last came round.</summary>
        public long Since(int index, long tick) => Fixed.FloorMod(tick - _ticks[index], Loop);

        /// <summary>Removes the reports that are later than a tick, and returns whether there were any.</summary>
        public bool ForgetAfter(long tick)
        {
            int countBefore = Count;
            while (Count > 0 && _ticks[Count - 1] > tick)
            {
                Count--;
            }

            return Count != countBefore;
        }

        /// <summary>Adds a report. It replaces any that were not earlier, and then the oldest if there is no room.</summary>
        public void Report(long tick)
        {
            ForgetAfter(tick - 1);
            if (Count == _ticks.Length)
            {
                Count--;
                Array.Copy(_ticks, 1, _ticks, 0, Count);
            }

            _ticks[Count++] = tick;
        }
    }
}
