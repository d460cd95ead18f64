using System;

namespace Packhouse.Play
{
    /// <summary>The sum of the winds, currents, magnets and gravity fields that a fighter is in.</summary>
    internal readonly struct Forces
    {
        /// <summary>An updraft of at least this speed lifts a fighter. A weaker one only slows its fall.</summary>
        public const long LiftingSpeed = 1000;

        // A magnet does not pull a fighter who is this near to its middle, so that the fighter does not shake there.
        private const long MagnetCore = 100;

        private Forces(long pushX, long pushY, long gravity)
        {
            PushX = pushX;
            PushY = pushY;
            Gravity = gravity;
        }

        public static Forces Calm => new(0, 0, Units.PlainOne);

        /// <summary>In millimetres a second.</summary>
        public long PushX { get; }

        public long PushY { get; }

        /// <summary>A share of the usual gravity, in 1/10000.</summary>
        public long Gravity { get; }

        /// <summary>Adds up the pushes of the blocks that are on. Of several gravities, the last block's counts.</summary>
        public static Forces At(long x, ReusedList<MapBlock> overlapped)
        {
            long pushX = 0;
            long pushY = 0;
            long gravity = Units.PlainOne;
            foreach (MapBlock block in overlapped)
            {
                if (block.Effects.Force is not Force force || !block.IsOn)
                {
                    continue;
                }

                pushX += force.PushX.Number;
                pushY += force.PushY.Number;
                long toMiddle = block.Shape.Bounds.Middle.X - x;
                if (Fixed.Abs(toMiddle) > MagnetCore)
                {
                    pushX += force.Pull.Number * Math.Sign(toMiddle);
                }

                if (force.Gravity.Number != Units.PlainOne)
                {
                    gravity = Math.Max(force.Gravity.Number, 1);
                }
            }

            return new Forces(pushX, pushY, gravity);
        }

        /// <summary>Returns whether an updraft carries a fighter. Holding down lets it fall through one.</summary>
        public bool Lifts(FighterState state) => PushY >= LiftingSpeed && !state.Holds(Buttons.Down);
    }
}
