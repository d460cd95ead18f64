using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Somewhere that things act. It is usually one place: several on a set of anchors, and none on a block that is left out.</summary>
    internal interface IAnchor
    {
        /// <summary>Gives one of the places at a tick, counting from 0, or returns false if there are not so many.</summary>
        bool TryPlace(long tick, int index, out Place place);
    }

    /// <summary>Nowhere, which is where a thing is that is on a block that takes no part.</summary>
    internal sealed class NoAnchor : IAnchor
    {
        public bool TryPlace(long tick, int index, out Place place)
        {
            place = default;
            return false;
        }
    }

    /// <summary>The middle of the stage, on the ground.</summary>
    internal sealed class StageAnchor : IAnchor
    {
        public bool TryPlace(long tick, int index, out Place place)
        {
            place = Place.Origin;
            return index == 0;
        }
    }

    /// <summary>Points on an actor's joints.</summary>
    internal sealed class JointAnchor : IAnchor
    {
        private readonly Actor _actor;
        private readonly (RigJoint Joint, Point Offset)[] _points;

        public JointAnchor(Actor actor, params (RigJoint Joint, Point Offset)[] points)
        {
            _actor = actor;
            _points = points;
        }

        public bool TryPlace(long tick, int index, out Place place)
        {
            if (index >= _points.Length)
            {
                place = default;
                return false;
            }

            place = _actor.Body(tick).Mount(_points[index].Joint).OffsetBy(_points[index].Offset);
            return true;
        }
    }

    /// <summary>An offset from another anchor, which may turn with it.</summary>
    internal sealed class OffsetAnchor : IAnchor
    {
        private readonly IAnchor _base;
        private readonly bool _turns;
        private readonly Point _offset;

        public OffsetAnchor(IAnchor baseAnchor, Value slots)
        {
            _base = baseAnchor;
            _turns = slots["turns"].Flag;
            _offset = slots["offset"].Point;
        }

        public bool TryPlace(long tick, int index, out Place place)
        {
            if (!_base.TryPlace(tick, index, out place))
            {
                return false;
            }

            place = (_turns ? place : place.WithAngle(0)).OffsetBy(_offset);
            return true;
        }
    }

    /// <summary>Remembers where another anchor has lately been, so that a particle's birthplace is not posed again on every tick.</summary>
    internal sealed class RememberedAnchor : IAnchor
    {
        private readonly IAnchor _anchor;
        private readonly Wearer _wearer;
        private readonly int _tickCount;
        private readonly Entry[] _entries;

        public RememberedAnchor(IAnchor anchor, long ticksBack, int maxPlaces, Wearer wearer)
        {
            _anchor = anchor;
            _wearer = wearer;
            _tickCount = 1;
            while (_tickCount <= ticksBack)
            {
                _tickCount *= 2;
            }

            _entries = new Entry[_tickCount * maxPlaces];
            Array.Fill(_entries, new Entry { Revision = -1 });
        }

        public bool TryPlace(long tick, int index, out Place place)
        {
            int slot = index * _tickCount + (int)(tick & (_tickCount - 1));
            if (slot >= _entries.Length)
            {
                place = default;
                return false;
            }

            ref Entry entry = ref _entries[slot];
            if (entry.Tick != tick || entry.Revision != _wearer.Revision)
            {
                entry.Exists = _anchor.TryPlace(tick, index, out entry.Place);
                entry.Tick = tick;
                entry.Revision = _wearer.Revision;
            }

            place = entry.Place;
            return entry.Exists;
        }

        private struct Entry
        {
            public long Tick;
            public long Revision;
            public bool Exists;
            public Place Place;
        }
    }
}
