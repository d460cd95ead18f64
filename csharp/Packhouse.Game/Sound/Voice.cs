namespace Packhouse.Game
{
    /// <summary>How one sound should be heard in this frame.</summary>
    internal struct Voice
    {
        /// <summary>The pack's file, or null for one of the game's own sounds.</summary>
        public PackAsset? Asset { get; set; }

        /// <summary>The name of one of the game's own sounds, such as <c>builtin:gunshot</c> or <c>wind</c>.</summary>
        public string? Stock { get; set; }

        /// <summary>From 0 to 1.</summary>
        public float Volume { get; set; }

        /// <summary>From -1 on the left to 1 on the right.</summary>
        public float Pan { get; set; }

        public bool Loops { get; set; }

        /// <summary>The ticks since it began. When this falls, the sound starts over.</summary>
        public long Elapsed { get; set; }
    }
}
