namespace Packhouse.Play
{
    /// <summary>A fighter's size and abilities as the profile gives them, in millimetres and seconds.</summary>
    internal sealed class FighterSpec
    {
        public FighterSpec(JsonValue numbers)
        {
            HalfWidth = numbers["width"].AsInteger() / 2;
            Height = numbers["height"].AsInteger();
            Step = numbers["step"].AsInteger();
            SteepestSlope = numbers["steepestSlope"].AsInteger();
            RunSpeed = numbers["runSpeed"].AsInteger();
            JumpHeight = numbers["jumpHeight"].AsInteger();
            ShortestJump = JumpHeight * numbers["shortestJump"].AsInteger() / Units.PlainOne;
            Gravity = numbers["gravity"].AsInteger();
            FallSpeed = numbers["fallSpeed"].AsInteger();
            FullHealth = numbers["health"].AsInteger() * Units.TicksPerSecond;
            Blow = numbers["blow"].AsInteger();
            BlowTicks = numbers["blowTicks"].AsInteger();
            IceGrip = numbers["iceGrip"].AsInteger();
            RespawnTicks = numbers["respawnTicks"].AsInteger();
            Malformed.Unless(HalfWidth > 0 && Gravity > 0, "the profile's fighter has no width or no weight");
        }

        public long HalfWidth { get; }

        public long Height { get; }

        /// <summary>The tallest kerb that it walks over.</summary>
        public long Step { get; }

        /// <summary>Rise over run, in 1/10000.</summary>
        public long SteepestSlope { get; }

        public long RunSpeed { get; }

        public long JumpHeight { get; }

        /// <summary>How high it goes at the lightest tap.</summary>
        public long ShortestJump { get; }

        public long Gravity { get; }

        public long FallSpeed { get; }

        /// <summary>In sixtieths, since damage is given by the second.</summary>
        public long FullHealth { get; }

        /// <summary>The damage of one blow to something that can break.</summary>
        public long Blow { get; }

        public long BlowTicks { get; }

        /// <summary>How fast it gains and loses speed on ice, in millimetres a second each second.</summary>
        public long IceGrip { get; }

        public long RespawnTicks { get; }

        /// <summary>Returns the room that it takes up with its feet at a point.</summary>
        public Box BoxAt(long x, long y) => new(x - HalfWidth, y, x + HalfWidth, y + Height);

        /// <summary>Returns the most that walkable ground can rise or fall over a distance.</summary>
        public long SlopeRise(long dx) => Fixed.Abs(dx) * SteepestSlope / Units.PlainOne + 1;
    }
}
