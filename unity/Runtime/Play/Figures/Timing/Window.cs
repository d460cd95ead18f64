using System;

namespace Packhouse.Play.Figures
{
    /// <summary>The ticks in which a block acts: from a tick of the story, at each of a wearer's events, or always.</summary>
    internal sealed class Window
    {
        private readonly Wearer? _wearer;
        private readonly WearerEvent? _event;
        private readonly long _fadeIn;
        private readonly long _fadeOut;

        private Window(long start, Wearer? wearer, WearerEvent? wearerEvent, long? duration, Value slots)
        {
            Start = start;
            Duration = duration;
            _wearer = wearer;
            _event = wearerEvent;
            _fadeIn = slots["fadeIn"].Fallback;
            _fadeOut = slots["fadeOut"].Fallback;
        }

        /// <summary>The tick at which it opens. A skin has no beginning, so there this is 0.</summary>
        public long Start { get; }

        /// <summary>Null means that it never closes.</summary>
        public long? Duration { get; }

        public long? End => Start + Duration;

        /// <summary>When its event happens, or null if it waits for none.</summary>
        public Occurrences? Openings => _event is WearerEvent wearerEvent ? _wearer!.TimesOf(wearerEvent) : null;

        /// <summary>The ticks after which it repeats, or 0 if it does not.</summary>
        public long Loop => Openings?.Loop ?? _wearer?.Loop ?? 0;

        private bool IsAlwaysOpen => _wearer is not null && !_event.HasValue;

        public static Window From(long start, Value slots) => new(start, null, null, slots["duration"].NumberOrNull(), slots);

        public static Window Always(Wearer wearer, Value slots) => new(0, wearer, null, slots["duration"].NumberOrNull(), slots);

        public static Window At(WearerEvent wearerEvent, Wearer wearer, Value slots) =>
            new(0, wearer, wearerEvent, slots["duration"].NumberOrNull(), slots);

        public static Window At(WearerEvent wearerEvent, Wearer wearer, long? duration = null) =>
            new(0, wearer, wearerEvent, duration, Value.None);

        public bool IsOpen(long tick) => IsOpen(tick, out _);

        /// <summary>Returns whether it is open, and if so gives the ticks since it last opened.</summary>
        public bool IsOpen(long tick, out long elapsed)
        {
            elapsed = tick - Start;
            if (IsAlwaysOpen)
            {
                return true;
            }

            if (Openings is Occurrences openings)
            {
                elapsed = SinceLatest(openings, tick);
            }

            return elapsed >= 0 && elapsed < (Duration ?? long.MaxValue);
        }

        /// <summary>Returns how strongly the block acts: 0 while closed, and up to the whole as it fades in and out.</summary>
        public long Strength(long tick)
        {
            if (!IsOpen(tick, out long elapsed))
            {
                return 0;
            }

            if (IsAlwaysOpen)
            {
                return Shares.Whole;
            }

            long strength = Shares.Ramp(elapsed, _fadeIn);
            return Duration is long duration ? Math.Min(strength, Shares.Ramp(duration - elapsed, _fadeOut)) : strength;
        }

        /// <summary>Returns the share of the duration that has passed. With no duration, that is the whole.</summary>
        public long Progress(long tick)
        {
            long duration = Duration ?? 0;
            if (duration == 0)
            {
                return Shares.Whole;
            }

            return IsOpen(tick, out long elapsed) ? Fixed.FloorDiv(elapsed * Shares.Whole, duration) : 0;
        }

        /// <summary>Returns the ticks since the event last happened, or -1 if it never does.</summary>
        private static long SinceLatest(Occurrences openings, long tick)
        {
            long least = -1;
            for (int index = 0; index < openings.Count; index++)
            {
                long since = openings.Since(index, tick);
                if (least < 0 || since < least)
                {
                    least = since;
                }
            }

            return least;
        }
    }
}
