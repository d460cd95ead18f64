using System;

namespace Packhouse.Play
{
    /// <summary>The buttons that a player holds on one tick.</summary>
    [Flags]
    public enum Buttons
    {
        /// <summary>No button.</summary>
        None = 0,

        /// <summary>Runs to the left.</summary>
        Left = 1,

        /// <summary>Runs to the right.</summary>
        Right = 2,

        /// <summary>Climbs, swims up, or enters a portal or a zipline.</summary>
        Up = 4,

        /// <summary>Climbs or swims down, or drops through a one-way ledge.</summary>
        Down = 8,

        /// <summary>Jumps, once for each press.</summary>
        Jump = 16,

        /// <summary>Presses a switch, strikes what can break, or enters a portal or a zipline.</summary>
        Use = 32,
    }
}
