using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Converts between story time, in which a document is written, and time on screen, which slow motion stretches.</summary>
    internal sealed class Clocks
    {
        // Slow motion is never slower than this, so that the story always reaches its end.
        private const long MinSpeed = Shares.Whole / 100;

        private readonly List<long> _storyTicks = new();
        private readonly List<long> _screenTicks = new();

        public Clocks(ILookup<string, TimedBehaviour> behaviours, long wearerLoop)
        {
            StoryLength = behaviours["running-time"].FirstOrDefault()?["length"].Fallback ?? wearerLoop;
            Value[] stretches = behaviours["running-time"].SelectMany(clock => clock["slow"].Items).ToArray();
            TimedBehaviour[] stutters = behaviours["stutter"].ToArray();

            // In 1/10000 tick, since slow motion moves the story on by less than a tick.
            long storyTime = 0;
            for (long tick = 0; tick < StoryLength; tick = storyTime / Shares.Whole)
            {
                Show(Stuttered(stutters, tick));
                storyTime += SpeedAt(stretches, tick);
            }

            Show(StoryLength);
        }

        public long StoryLength { get; }

        public long ScreenLength => _storyTicks.Count - 1;

        /// <summary>Returns the story tick that is shown at a screen tick. Past the end, the last one holds.</summary>
        public long StoryTick(long screenTick) => _storyTicks[(int)Math.Min(screenTick, ScreenLength)];

        /// <summary>Returns the first screen tick by which the story has reached a tick.</summary>
        public long ScreenTick(long storyTick) => _screenTicks[(int)Math.Min(storyTick, StoryLength)];

        private static long SpeedAt(Value[] stretches, long tick)
        {
            foreach (Value stretch in stretches)
            {
                long elapsed = tick - stretch["at"].Fallback;
                if (elapsed >= 0 && elapsed < stretch["duration"].Fallback)
                {
                    return Math.Max(stretch["speed"].Fallback, MinSpeed);
                }
            }

            return Shares.Whole;
        }

        /// <summary>Returns the earlier tick on which a stutter holds the picture, or the same tick if none does.</summary>
        private static long Stuttered(TimedBehaviour[] stutters, long tick)
        {
            foreach (TimedBehaviour stutter in stutters)
            {
                if (stutter.Window.IsOpen(tick, out long elapsed))
                {
                    return tick - elapsed % Math.Max(stutter["hold"].Fallback, 1);
                }
            }

            return tick;
        }

        /// <summary>Adds the next screen tick, which shows a tick of the story.</summary>
        private void Show(long storyTick)
        {
            _storyTicks.Add(storyTick);
            while (_screenTicks.Count <= storyTick)
            {
                _screenTicks.Add(ScreenLength);
            }
        }
    }
}
