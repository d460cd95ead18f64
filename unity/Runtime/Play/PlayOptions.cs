namespace Packhouse.Play
{
    /// <summary>How powerful a phone is.</summary>
    public enum Tier
    {
        /// <summary>The smallest budget.</summary>
        Low,

        /// <summary>The middle budget.</summary>
        Medium,

        /// <summary>The largest budget.</summary>
        High,
    }

    /// <summary>How much blood a player has chosen to see.</summary>
    public enum GoreLevel
    {
        /// <summary>The least.</summary>
        Low,

        /// <summary>The usual amount.</summary>
        Medium,

        /// <summary>The most.</summary>
        Extreme,
    }

    /// <summary>All that decides how a pack plays, apart from the pack. It is read once, as play begins.</summary>
    /// <remarks>The players of a match must share <see cref="Seed"/> and <see cref="Formulas"/>. The rest changes only the look.</remarks>
    public sealed class PlayOptions
    {
        /// <summary>The number from which every random draw follows.</summary>
        public long Seed { get; set; }

        /// <summary>The tier whose budget decides which <c>look</c> blocks are left out.</summary>
        public Tier Tier { get; set; } = Tier.High;

        /// <summary>The gore level.</summary>
        public GoreLevel Gore { get; set; } = GoreLevel.Medium;

        /// <summary>The player's language, such as <c>pt-BR</c> or <c>zh_TW</c>. With null, words are as they are written.</summary>
        /// <remarks>It translates a figure's words. For a map's signs and banners, call <see cref="Content.Translate"/>.</remarks>
        public string? Language { get; set; }

        /// <summary>With false, every formula is worth its <c>else</c>. Take it from the phone, or from a room's terms.</summary>
        public bool Formulas { get; set; } = true;
    }
}
