using System;
using System.Linq;
using System.Runtime.InteropServices;
using Packhouse.Cli;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Driver
{
    /// <summary>Times the ticks of a run, for <c>benchmarks/csharp_play.py</c>.</summary>
    internal static class TickTiming
    {
        private const int Runs = 9;

        /// <summary>Returns the median time of a run, the bytes that a warm one allocates, and the hash of its last tick.</summary>
        public static JsonValue Measure(Content content, Replay replay)
        {
            var words = new StateWriter();
            long[] times = Enumerable.Range(0, Runs).Select(_ => Time(replay.Start(content), replay.LastTick, words)).OrderBy(time => time).ToArray();
            long bytes = content.Kind == "map" ? AllocatedByMap(replay.Start(content), replay.LastTick) : AllocatedByFigure(content, replay.LastTick);
            return new JsonMembers { { "microseconds", times[Runs / 2] }, { "bytes", bytes }, { "lastHash", words.Hash } }.ToJson();
        }

        /// <summary>Returns the processor time that this process has used. Python's side is timed so too, so a busy machine favours neither.</summary>
        [DllImport("libc", EntryPoint = "clock")]
        private static extern nint CpuMicroseconds();

        /// <summary>Returns the microseconds of a fresh run. A figure's include writing its state, since that works out its colours.</summary>
        private static long Time(Recording recording, long lastTick, StateWriter words)
        {
            bool isFigure = recording is FigureRecording;
            long started = CpuMicroseconds();
            while (recording.Tick < lastTick)
            {
                recording.Step();
                if (isFigure || recording.Tick == lastTick)
                {
                    words.Clear();
                    recording.WriteState(words);
                }
            }

            return CpuMicroseconds() - started;
        }

        /// <summary>Counts a match from its first tick, since it makes room for everything as it opens.</summary>
        private static long AllocatedByMap(Recording recording, long lastTick)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            while (recording.Tick < lastTick)
            {
                recording.Step();
            }

            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        /// <summary>Counts a figure's second playing, since its lists grow during the first.</summary>
        private static long AllocatedByFigure(Content content, long lastTick)
        {
            var figure = new Figure(content, new PlayOptions());
            long before = 0;
            for (int playing = 0; playing < 2; playing++)
            {
                before = GC.GetAllocatedBytesForCurrentThread();
                for (long tick = 0; tick <= lastTick; tick++)
                {
                    figure.ReadStory(tick);
                }
            }

            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
