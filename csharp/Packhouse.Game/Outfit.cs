using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>How one player looks. Any of the packs may be missing: the game then draws a plain fighter, or plays nothing.</summary>
    internal sealed class Outfit
    {
        private static readonly Colour[] PlayerColours = { new(0x4cc9f0ff), new(0xffb703ff) };

        public Outfit(int player)
        {
            Colour = PlayerColours[player];
        }

        public Colour Colour { get; }

        public Content? Skin { get; set; }

        public Content? Taunt { get; set; }

        /// <summary>The film that plays when this player's rival dies.</summary>
        public Content? Film { get; set; }
    }
}
