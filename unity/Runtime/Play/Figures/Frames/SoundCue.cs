namespace Packhouse.Play.Figures
{
    /// <summary>A sound that is playing at one tick. Start it when its block first appears in a frame, or when <see cref="Elapsed"/> falls.</summary>
    public readonly struct SoundCue
    {
        /// <summary>The block that it comes from.</summary>
        public Block Block { get; internal init; }

        /// <summary>One of the game's own sounds, such as <c>builtin:gunshot</c>.</summary>
        public string? Builtin { get; internal init; }

        /// <summary>Or else the name of a sound asset.</summary>
        public string? Asset { get; internal init; }

        /// <summary>Whether it is music.</summary>
        public bool IsMusic { get; internal init; }

        /// <summary>How loud it is, with fading and ducking counted.</summary>
        public long Volume { get; internal init; }

        /// <summary>The ticks of story time since it began.</summary>
        public long Elapsed { get; internal init; }
    }
}
