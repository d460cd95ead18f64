using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Keeps one stage of an actor's posing for the last few ticks that were asked for.</summary>
    internal sealed class BodyCache
    {
        // A toss needs the body at three ticks: now, at the throw and at the catch.
        private const int Size = 4;

        private readonly Wearer _wearer;
        private readonly Action<FigureBody, long> _pose;
        private readonly Entry[] _entries = new Entry[Size];
        private long _uses;

        /// <summary>Makes a cache, given the function that poses a body for a tick.</summary>
        public BodyCache(Playback playback, Action<FigureBody, long> pose)
        {
            _wearer = playback.Wearer;
            _pose = pose;
            for (int index = 0; index < Size; index++)
            {
                _entries[index] = new Entry(playback.Rig);
            }
        }

        /// <summary>Returns the body at a tick. It may be overwritten once another tick is asked for.</summary>
        public FigureBody At(long tick)
        {
            Entry leastRecent = _entries[0];
            foreach (Entry entry in _entries)
            {
                if (entry.Tick == tick && entry.Revision == _wearer.Revision)
                {
                    entry.LastUse = ++_uses;
                    return entry.Body;
                }

                if (entry.LastUse < leastRecent.LastUse)
                {
                    leastRecent = entry;
                }
            }

            _pose(leastRecent.Body, tick);
            leastRecent.Tick = tick;
            leastRecent.Revision = _wearer.Revision;
            leastRecent.LastUse = ++_uses;
            return leastRecent.Body;
        }

        private sealed class Entry
        {
            public Entry(Rig rig) => Body = new FigureBody(rig);

            public FigureBody Body { get; }

            public long Tick { get; set; }

            public long Revision { get; set; } = -1;

            public long LastUse { get; set; }
        }
    }
}
