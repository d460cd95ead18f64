using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Remembers where a game has said that a wearer was, and in what pose, on each recent tick.</summary>
    internal sealed class WearerPath
    {
        // This is longer than any particle lives. It is a power of two.
        private const int RememberedTicks = 512;

        private readonly int _jointCount;
        private readonly Step[] _steps = new Step[RememberedTicks];
        private readonly long[] _angles;
        private long _oldest;
        private long _latest;

        // The range of ticks that have been looked up since the past last changed.
        private long _earliestRead = long.MaxValue;
        private long _latestRead = long.MinValue;

        public WearerPath(int jointCount)
        {
            _jointCount = jointCount;
            _angles = new long[RememberedTicks * jointCount];
        }

        public bool HasBegun { get; private set; }

        /// <summary>Adds a step, in the place of any that were not earlier. With no angles, the activity gives the pose.</summary>
        /// <returns>Whether that changes something that has already been looked up.</returns>
        public bool Add(long tick, Place feet, ReadOnlyItems<long> angles)
        {
            long oldest = HasBegun ? Fixed.Clamp(_oldest, tick - RememberedTicks + 1, tick) : tick;
            bool forgetsWhatWasRead = oldest != _oldest && _earliestRead < oldest;
            bool changesWhatWasRead = !HasBegun || forgetsWhatWasRead || tick <= _latestRead;
            for (long skipped = Math.Max(_latest + 1, oldest); skipped < tick; skipped++)
            {
                _steps[SlotOf(skipped)] = _steps[SlotOf(_latest)];
                Array.Copy(_angles, FirstAngleOf(_latest), _angles, FirstAngleOf(skipped), _jointCount);
            }

            _steps[SlotOf(tick)] = new Step(feet, angles.Count > 0);
            angles.CopyTo(_angles, FirstAngleOf(tick));
            _oldest = oldest;
            _latest = tick;
            HasBegun = true;
            if (changesWhatWasRead)
            {
                _earliestRead = long.MaxValue;
                _latestRead = long.MinValue;
            }

            return changesWhatWasRead;
        }

        /// <summary>Returns where the feet were, and overwrites the angles if the game gave a pose. The nearest known tick holds.</summary>
        public Place Read(long tick, long[] angles)
        {
            _earliestRead = Math.Min(_earliestRead, tick);
            _latestRead = Math.Max(_latestRead, tick);
            long knownTick = Fixed.Clamp(tick, _oldest, _latest);
            Step step = _steps[SlotOf(knownTick)];
            if (step.IsPosed)
            {
                Array.Copy(_angles, FirstAngleOf(knownTick), angles, 0, _jointCount);
            }

            return step.Feet;
        }

        private static int SlotOf(long tick) => (int)(tick & (RememberedTicks - 1));

        private int FirstAngleOf(long tick) => SlotOf(tick) * _jointCount;

        private readonly struct Step
        {
            public Step(Place feet, bool isPosed)
            {
                Feet = feet;
                IsPosed = isPosed;
            }

            public Place Feet { get; }

            public bool IsPosed { get; }
        }
    }
}
