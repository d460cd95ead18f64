namespace Packhouse.Play.Figures
{
    /// <summary>Text on the stage at one tick. The game has the fonts, so it breaks the lines.</summary>
    public readonly struct FigureWords
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary>The whole text, in the player's language if the pack has it.</summary>
        public string Text { get; internal init; }

        /// <summary>The tag of the translation, or null if the text is as it is written.</summary>
        public string? Language { get; internal init; }

        /// <summary>The name of a font asset. With none, it is in the game's own font.</summary>
        public string? Font { get; internal init; }

        /// <summary>The centre of bare text, or the middle of a bubble's lower edge.</summary>
        public Point Point { get; internal init; }

        /// <summary>How far to the right of that the speaker is, for a bubble's tail.</summary>
        public long SpeakerOffset { get; internal init; }

        /// <summary>The height of the letters.</summary>
        public long Size { get; internal init; }

        /// <summary>The width at which lines break, or 0 if they do not.</summary>
        public long MaxWidth { get; internal init; }

        /// <summary>How far it is turned.</summary>
        public long Angle { get; internal init; }

        /// <summary>The colour of the letters.</summary>
        public Colour Colour { get; internal init; }

        /// <summary>The colour of a rim around them, if they have one.</summary>
        public Colour? Outline { get; internal init; }

        /// <summary>How opaque it is, as it fades in and out.</summary>
        public long Opacity { get; internal init; }

        /// <summary>How it comes in: <c>pop</c>, <c>rise</c>, <c>type</c> or <c>none</c>.</summary>
        public string Entrance { get; internal init; }

        /// <summary><c>speech</c>, <c>thought</c> or <c>shout</c>, if it has a bubble.</summary>
        public string? Bubble { get; internal init; }

        /// <summary>The ticks since it appeared.</summary>
        public long Elapsed { get; internal init; }
    }
}
