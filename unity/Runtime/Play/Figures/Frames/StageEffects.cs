namespace Packhouse.Play.Figures
{
    /// <summary>One particle at one tick.</summary>
    public readonly struct FigureParticle
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary>Where it is.</summary>
        public Point Point { get; internal init; }

        /// <summary>How far it moves in a tick, or did before it landed.</summary>
        public Point Velocity { get; internal init; }

        /// <summary>Its width.</summary>
        public long Size { get; internal init; }

        /// <summary>Such as <c>dot</c>, <c>spark</c> or <c>drop</c>.</summary>
        public string Shape { get; internal init; }

        /// <summary>Its colour now.</summary>
        public Colour Colour { get; internal init; }

        /// <summary>The share of its life that it has lived.</summary>
        public long Age { get; internal init; }

        /// <summary>Whether it lies on the ground.</summary>
        public bool HasLanded { get; internal init; }
    }

    /// <summary>A ribbon behind something that moves, or a bullet's tracer, at one tick.</summary>
    public readonly struct FigureTrail
    {
        internal FigureTrail(Block block, ReadOnlyItems<Point> points)
            : this()
        {
            Block = block;
            Points = points;
        }

        /// <summary>Its middle line, from head to tail. There is at least one point, and neighbours may be the same.</summary>
        public ReadOnlyItems<Point> Points { get; }

        /// <summary>The block that it comes from.</summary>
        public Block Block { get; }

        /// <summary>Its width at the head.</summary>
        public long Width { get; internal init; }

        /// <summary>How opaque it is, as it fades in and out.</summary>
        public long Opacity { get; internal init; }

        /// <summary>Its colour at the head.</summary>
        public Colour Colour { get; internal init; }

        /// <summary>Its colour at the tail. With none, it fades to nothing there.</summary>
        public Colour? EndColour { get; internal init; }
    }

    /// <summary>A glow, a ring or rays of light, at one tick.</summary>
    public readonly struct FigureRadiance
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary><c>glow</c>, <c>ring</c> or <c>rays</c>.</summary>
        public string Style { get; internal init; }

        /// <summary>Where it is.</summary>
        public Point Centre { get; internal init; }

        /// <summary>How far it reaches now.</summary>
        public long Radius { get; internal init; }

        /// <summary>The width of the ring, or of each ray.</summary>
        public long Width { get; internal init; }

        /// <summary>Its colour.</summary>
        public Colour Colour { get; internal init; }

        /// <summary>How opaque it is now.</summary>
        public long Opacity { get; internal init; }

        /// <summary>True for a shock wave, which is drawn in front of the cast. An aura is drawn behind everything.</summary>
        public bool Grows { get; internal init; }
    }
}
