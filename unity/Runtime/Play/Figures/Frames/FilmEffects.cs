namespace Packhouse.Play.Figures
{
    /// <summary>A change to the whole picture at one tick. Its fading is already counted in each amount.</summary>
    public readonly struct ScreenEffect
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary>How far it has faded in.</summary>
        public long Strength { get; internal init; }

        /// <summary>The colour of a wash over the picture, or of speed lines.</summary>
        public Colour? Colour { get; internal init; }

        /// <summary>How opaque the wash is.</summary>
        public long Opacity { get; internal init; }

        /// <summary>A factor on the picture's saturation.</summary>
        public long Saturation { get; internal init; }

        /// <summary>A factor on its contrast.</summary>
        public long Contrast { get; internal init; }

        /// <summary>A factor on its brightness.</summary>
        public long Brightness { get; internal init; }

        /// <summary>How dark its corners are.</summary>
        public long Vignette { get; internal init; }

        /// <summary>The number of speed lines.</summary>
        public long Lines { get; internal init; }

        /// <summary><c>radial</c> or <c>horizontal</c>.</summary>
        public string LineStyle { get; internal init; }
    }

    /// <summary>What replaces the arena behind the cast, at one tick. A colour that it lacks stays as it was.</summary>
    public readonly struct FilmBackdrop
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary>How far it has faded in over the arena and the earlier backdrops.</summary>
        public long Strength { get; internal init; }

        /// <summary>The colour of the sky.</summary>
        public Colour? Sky { get; internal init; }

        /// <summary>The colour of the sky at the ground.</summary>
        public Colour? Horizon { get; internal init; }

        /// <summary>The colour of the ground.</summary>
        public Colour? Ground { get; internal init; }

        /// <summary>Such as <c>moon</c> or <c>city</c>.</summary>
        public string? Scenery { get; internal init; }

        /// <summary>If there is one, figures and props are drawn flat in this colour.</summary>
        public Colour? Silhouette { get; internal init; }
    }

    /// <summary>A moment that the story has reached.</summary>
    public readonly struct FilmMark
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary><c>beat</c>, <c>hit</c> or <c>kill</c>.</summary>
        public string? Event { get; internal init; }

        /// <summary>The ticks of story time since then.</summary>
        public long Elapsed { get; internal init; }
    }
}
