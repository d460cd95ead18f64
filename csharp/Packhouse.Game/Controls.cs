using System;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>All that a player does on one tick: the fighter's buttons, and two of this game's own.</summary>
    [Flags]
    internal enum Controls
    {
        None = 0,
        Left = Buttons.Left,
        Right = Buttons.Right,
        Up = Buttons.Up,
        Down = Buttons.Down,
        Jump = Buttons.Jump,
        Use = Buttons.Use,
        FighterButtons = Left | Right | Up | Down | Jump | Use,
        Taunt = 64,

        /// <summary>The player is watching a film, and the match waits. So a film's length need not be the same on every phone.</summary>
        Watching = 128,
    }
}
