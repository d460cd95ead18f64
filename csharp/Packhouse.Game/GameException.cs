using System;

namespace Packhouse.Game
{
    /// <summary>Something has gone wrong that the player should be told, in the words of the message.</summary>
    internal sealed class GameException : Exception
    {
        public GameException(string message)
            : base(message)
        {
        }
    }
}
