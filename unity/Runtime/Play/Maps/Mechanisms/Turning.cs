using System;

namespace Packhouse.Play
{
    /// <summary>Turns a block about its pivot.</summary>
    internal sealed class Spin : Mechanism
    {
        private readonly Slot _speed;

        // In sixtieths of a step of angle, since the speed is per second.
        private long _turned;

        public Spin(MechanismContext context)
            : base(context)
        {
            _speed = context.Slots["speed"];
            _turned = context.Slots["angle"].Number * Units.TicksPerSecond;
            Status.Pose = new BlockPose(angle: context.Slots["angle"].Number);
        }

        public override void Step()
        {
            if (Status.IsOn && _speed.Number != 0)
            {
                _turned += _speed.Number * Status.Direction;
                Status.Pose = new BlockPose(angle: Fixed.ToNearest(_turned, Units.TicksPerSecond));
            }
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _turned);
    }

    /// <summary>Swings a block to either side, as a pendulum.</summary>
    internal sealed class Swing : Mechanism
    {
        // One whole period: fine enough that it takes the ticks that were asked for.
        private const long Whole = 1L << 32;

        private readonly Slot _arc;
        private readonly Slot _period;
        private long _progress;

        public Swing(MechanismContext context)
            : base(context)
        {
            _arc = context.Slots["arc"];
            _period = context.Slots["period"];
            Advance(context.Slots["offset"].Number);
        }

        public override void Step()
        {
            if (Status.IsOn)
            {
                Advance(1);
            }
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _progress, 0, Whole - 1);

        private void Advance(long ticks)
        {
            _progress = (_progress + Fixed.FloorDiv(ticks * Whole, Math.Max(_period.Number, 1))) & (Whole - 1);
            long sine = Trig.Sin(_progress * Units.Turn / Whole);
            Status.Pose = new BlockPose(angle: Fixed.Round(_arc.Number * sine));
        }
    }

    /// <summary>Leans a seesaw toward the side on which fighters stand.</summary>
    internal sealed class Tilt : Mechanism
    {
        private readonly long _middle;
        private readonly long _arm;
        private readonly Slot _limit;
        private readonly Slot _speed;

        // In sixtieths of a step of angle, since the speed is per second.
        private long _lean;

        public Tilt(MechanismContext context)
            : base(context)
        {
            _middle = context.Block.Pivot.X;
            _arm = Math.Max(context.Block.Static.Shape.Bounds.X1 - _middle, 1);
            _limit = context.Slots["limit"];
            _speed = context.Slots["speed"];
        }

        public override void Step()
        {
            long leverage = Fixed.Clamp(Status.Touches * _middle - Status.TouchesX, -_arm, _arm);
            long goal = Fixed.FloorDiv(_limit.Number * Units.TicksPerSecond * leverage, _arm);
            if (goal != _lean)
            {
                _lean += Fixed.Clamp(goal - _lean, -_speed.Number, _speed.Number);
                Status.Pose = new BlockPose(angle: Fixed.ToNearest(_lean, Units.TicksPerSecond));
            }
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _lean);
    }
}
