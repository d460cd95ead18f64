using System;

namespace Packhouse
{
    /// <summary>Unity could not load one of a pack's assets. Call <see cref="PackHandle.FailAsync"/>, so that the registry hears of it.</summary>
    public sealed class AssetLoadException : Exception
    {
        internal AssetLoadException(string message, Exception cause)
            : base(message, cause)
        {
        }
    }
}
