namespace Packhouse.Game
{
    /// <summary>The keys that the game uses, by SDL's key codes.</summary>
    internal enum Key
    {
        Enter = '\r',
        Escape = 27,
        Space = ' ',
        H = 'h',
        J = 'j',
        R = 'r',
        T = 't',
        X = 'x',
        Right = 0x4000004F,
        Left,
        Down,
        Up,
    }
}
