using System;
using System.Collections.Generic;
using System.Linq;

// A speed is per second. It is added once a tick to a count of sixtieths, so that no rounding builds up.
namespace Packhouse.Play
{
    /// <summary>Runs the block's path, spin or belt backwards while <c>reverse</c> is on.</summary>
    internal sealed class Direction : Mechanism
    {
        private readonly Signal _reverse;

        public Direction(MechanismContext context)
            : base(context) => _reverse = Input("reverse");

        public override void Start() => Step();

        public override void Step() => Status.Direction = _reverse.IsOn ? -1 : 1;
    }

    /// <summary>Moves a block through its waypoints, with a pause at each.</summary>
    internal sealed class PathMechanism : Mechanism
    {
        private readonly Leg[] _legs;
        private readonly bool _goesOnce;
        private readonly Slot _speed;
        private readonly Slot _pause;
        private readonly Signal _arrived;
        private long _leg;
        private long _travelled;
        private long _pauseLeft;

        public PathMechanism(MechanismContext context)
            : base(context)
        {
            string repeat = context.Slots["repeat"].Value.Text;
            List<Point> route = Waypoints(context.Block.Block);
            if (repeat == "back-and-forth")
            {
                route.AddRange(Enumerable.Reverse(route).Skip(1).ToArray());
            }
            else if (repeat == "loop" && route.Last() != route[0])
            {
                route.Add(route[0]);
            }

            _legs = route.Zip(route.Skip(1), (a, b) => new Leg(a, b, Point.Distance(a, b) * Units.TicksPerSecond)).ToArray();
            _goesOnce = repeat == "once";
            _speed = context.Slots["speed"];
            _pause = context.Slots["pause"];
            _arrived = Output("arrived");
        }

        /// <summary>Returns a path's offsets from its start, with no point twice in a row.</summary>
        public static List<Point> Waypoints(Block block)
        {
            var points = new List<Point> { default };
            foreach (Point point in ShapeReader.ReadPoints(block.Slots("path")["path"]))
            {
                if (point != points.Last())
                {
                    points.Add(point);
                }
            }

            return points;
        }

        public override void Step()
        {
            _arrived.IsOn = false;
            if (!Status.IsOn || _legs.Length == 0)
            {
                return;
            }

            if (_pauseLeft != 0)
            {
                _pauseLeft--;
            }
            else if (Status.Direction < 0)
            {
                GoBackwards();
            }
            else if (_leg < _legs.Length)
            {
                GoForwards();
            }
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _leg, 0, _legs.Length);
            codec.Sync(ref _travelled, 0, _leg < _legs.Length ? _legs[_leg].Length : 0);
            codec.Sync(ref _pauseLeft);
        }

        private void GoForwards()
        {
            MoveAlongLeg(_speed.Number);
            if (!_arrived.IsOn)
            {
                return;
            }

            _travelled = 0;
            _leg = _goesOnce ? _leg + 1 : (_leg + 1) % _legs.Length;
        }

        private void GoBackwards()
        {
            if (_travelled == 0)
            {
                if (_leg == 0 && _goesOnce)
                {
                    return;
                }

                _leg = Fixed.FloorMod(_leg - 1, _legs.Length);
                _travelled = _legs[_leg].Length;
            }

            MoveAlongLeg(-_speed.Number);
        }

        /// <summary>Moves along the present leg. At either end of it, the block has arrived and begins its pause.</summary>
        private void MoveAlongLeg(long by)
        {
            Leg leg = _legs[_leg];
            _travelled = Fixed.Clamp(_travelled + by, 0, leg.Length);
            Point offset = Geometry.Between(leg.Start, leg.End, _travelled, leg.Length);
            Status.Pose = new BlockPose(offset.X, offset.Y);
            if (_travelled == 0 || _travelled == leg.Length)
            {
                _arrived.IsOn = true;
                _pauseLeft = _pause.Number;
            }
        }

        /// <summary>One straight stretch of a path. Its length is in sixtieths of a millimetre.</summary>
        private sealed record Leg(Point Start, Point End, long Length);
    }

    /// <summary>Slides a door or crusher to its far end while it is on, and back while it is off.</summary>
    internal sealed class Slide : Mechanism
    {
        // The whole of a slide: fine enough that it takes exactly the ticks that were asked for.
        private const long Whole = 1L << 32;

        private readonly BlockPose _end;
        private readonly Slot _time;
        private readonly Slot _back;
        private readonly Signal _out;
        private readonly Signal _home;
        private long _progress;

        public Slide(MechanismContext context)
            : base(context)
        {
            _end = EndOf(context.Block.Static);
            _time = context.Slots["time"];
            _back = context.Slots["back"];
            _out = Output("out");
            _home = Output("home");
        }

        /// <summary>Returns the pose at the far end. With no <c>by</c> and no <c>turn</c>, a block moves up by its own height.</summary>
        public static BlockPose EndOf(StaticBlock block)
        {
            Value by = block.Block.Slots("slide")["by"];
            long turn = block.Block.Slots("slide")["turn"].Number;
            return by.IsNone && turn == 0 ? new BlockPose(dy: block.Shape.Bounds.Height) : new BlockPose(by.Point.X, by.Point.Y, turn);
        }

        public override void Start() => Place(Status.IsOn ? Whole : 0);

        public override void Step()
        {
            if (Status.IsOn && _progress < Whole)
            {
                Place(_progress + ProgressPerTick(_time.Number));
            }
            else if (!Status.IsOn && _progress > 0)
            {
                Place(_progress - ProgressPerTick(_back.Number != 0 ? _back.Number : _time.Number));
            }
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _progress, 0, Whole);

        /// <summary>Returns the step that covers a whole slide in so many ticks. It errs upwards, so as never to take one more.</summary>
        private static long ProgressPerTick(long ticks) => Whole / Math.Max(ticks, 1) + 1;

        private void Place(long progress)
        {
            _progress = Fixed.Clamp(progress, 0, Whole);
            Status.Pose = new BlockPose(ShareOf(_end.Dx), ShareOf(_end.Dy), ShareOf(_end.Angle));
            _out.IsOn = _progress == Whole;
            _home.IsOn = _progress == 0;
        }

        private long ShareOf(long whole) => Fixed.ToNearest(whole * _progress, Whole);
    }

    /// <summary>Raises the top of a level of water or lava after a wait, and lets it ebb if it has a <c>hold</c>.</summary>
    internal sealed class Rise : Mechanism
    {
        private readonly long _wholeRise;
        private readonly Slot _speed;
        private readonly Slot _delay;
        private readonly Slot _warn;
        private readonly Slot _hold;
        private readonly Signal _full;
        private readonly Signal _warning;
        private long _risen;
        private long _waited;
        private long _held;

        public Rise(MechanismContext context)
            : base(context)
        {
            _wholeRise = Math.Max(context.Slots["to"].Number - context.Block.Static.Shape.Bounds.Y1, 0) * Units.TicksPerSecond;
            _speed = context.Slots["speed"];
            _delay = context.Slots["delay"];
            _warn = context.Slots["warn"];
            _hold = context.Slots["hold"];
            _full = Output("full");
            _warning = Output("warning");
        }

        public override void Start() => Status.IsOn = true;

        public override void Step()
        {
            bool isEbbing = _hold.IsSet && _held > _hold.Number;
            if (!Status.IsPowered || (isEbbing && _risen == 0))
            {
                _waited = 0;
                _held = 0;
            }
            else
            {
                _waited++;
            }

            long wait = Math.Max(_delay.Number, _warn.Number);
            bool isRising = _waited > wait && !isEbbing;
            _risen = Fixed.Clamp(isRising ? _risen + _speed.Number : _risen - _speed.Number, 0, _wholeRise);
            _full.IsOn = _risen == _wholeRise;
            if (isRising && _full.IsOn)
            {
                _held++;
            }

            Status.Pose = new BlockPose(rise: _risen / Units.TicksPerSecond);

            // It is there, and harmful if it is lava, whether or not it is rising.
            Status.IsOn = true;
            _warning.IsOn = Status.IsWarning = wait - _warn.Number < _waited && _waited <= wait;
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _risen, 0, _wholeRise);
            codec.Sync(ref _waited);
            codec.Sync(ref _held);
        }
    }

    /// <summary>Drops a block each time it turns on. When it meets the ground it is spent.</summary>
    internal sealed class Drop : Mechanism
    {
        private readonly long _wholeFall;
        private readonly Slot _speed;
        private readonly Signal _landed;
        private long _fallen;

        public Drop(MechanismContext context)
            : base(context)
        {
            _wholeFall = DistanceToGround(context.Block.Static.Shape.Bounds, context.World) * Units.TicksPerSecond;
            _speed = context.Slots["speed"];
            _landed = Output("landed");
        }

        public override void Start() => Status.IsPresent = Status.IsOn || Status.IsWarning;

        public override void Step()
        {
            _fallen = Status.IsOn ? Math.Min(_fallen + _speed.Number, _wholeFall) : 0;
            _landed.IsOn = Status.IsSpent = Status.IsOn && _fallen == _wholeFall;
            Status.Pose = new BlockPose(dy: -Fixed.FloorDiv(_fallen, Units.TicksPerSecond));
            Status.IsPresent = Status.IsOn || Status.IsWarning;
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _fallen, 0, _wholeFall);

        /// <summary>Returns how far a block falls before it meets fixed, solid ground, or is out of the frame.</summary>
        private static long DistanceToGround(Box bounds, World world)
        {
            long x = bounds.Middle.X;
            long outOfFrame = world.Frame.Y0 - bounds.Height;
            long landing = world.Blocks
                .Where(block => block.Static.IsSolid && !block.Static.Changes)
                .Where(solid => solid.Bounds.X0 <= x && x <= solid.Bounds.X1 && solid.Bounds.Y1 >= Math.Min(outOfFrame, bounds.Y0))
                .SelectMany(solid => solid.Slabs.OfOutlines())
                .Where(slab => slab.X0 <= x && x <= slab.X1 && slab.TopAt(x) <= bounds.Y0)
                .Select(slab => slab.TopAt(x))
                .DefaultIfEmpty(outOfFrame)
                .Max();
            return Math.Max(bounds.Y0 - landing, 0);
        }
    }
}
