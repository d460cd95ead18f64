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

        /// <summary>How far from its wearer a skin's sound fades to nothing. Null means that distance does not matter.</summary>
        public long? Range { get; internal init; }

        /// <summary>Returns its volume for a listener at a distance from the wearer. It falls evenly, to 0 at <see cref="Range"/>.</summary>
        public long VolumeAt(long distance) => Range is long range and > 0 ? Volume * (range - Fixed.Clamp(distance, 0, range)) / range : Volume;
    }
}
