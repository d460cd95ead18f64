namespace Packhouse.Play.Figures
{
    /// <summary>One figure of the cast at one tick. A skin or a taunt has just one, whose id is <c>self</c>.</summary>
    public readonly struct FigureActor
    {
        /// <summary>The id of its block.</summary>
        public string Id { get; internal init; }

        /// <summary><c>killer</c>, <c>victim</c> or <c>extra</c>.</summary>
        public string Role { get; internal init; }

        /// <summary>The colour that the document gives it. With none, it has its player's.</summary>
        public Colour? Colour { get; internal init; }

        /// <summary>The face that it pulls, such as <c>angry</c>, if any.</summary>
        public string? Face { get; internal init; }

        /// <summary>The colour of the face's lines, if the document gives one.</summary>
        public Colour? FaceColour { get; internal init; }

        /// <summary>Its bones.</summary>
        public FigureBody Body { get; internal init; }
    }

    /// <summary>A see-through figure that rises from an actor, at one tick.</summary>
    public readonly struct FigureGhost
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary>Its bones.</summary>
        public FigureBody Body { get; internal init; }

        /// <summary>Its colour, if the document gives one.</summary>
        public Colour? Colour { get; internal init; }

        /// <summary>Whether it has a halo.</summary>
        public bool HasHalo { get; internal init; }

        /// <summary>How opaque it is, as it fades in and out.</summary>
        public long Opacity { get; internal init; }
    }
}
