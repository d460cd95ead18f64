using System;
using System.IO;

namespace Packhouse
{
    /// <summary>A config, a message or another piece of content is malformed, or fails a check.</summary>
    public sealed class InvalidContentException : Exception
    {
        internal InvalidContentException(string message)
            : base(message)
        {
        }
    }

    /// <summary>The phone has no pack of an item that it may play.</summary>
    public sealed class NotPlayableException : Exception
    {
        internal NotPlayableException(string message)
            : base(message)
        {
        }
    }

    /// <summary>A request failed, or its answer did not arrive whole.</summary>
    internal sealed class UnavailableException : Exception
    {
        public UnavailableException(string message, bool isMissing = false)
            : base(message)
        {
            IsMissing = isMissing;
        }

        /// <summary>Whether the CDN said that it has no such file.</summary>
        public bool IsMissing { get; }
    }

    /// <summary>Eviction cannot make enough room.</summary>
    internal sealed class StoreFullException : IOException
    {
        public StoreFullException(string message)
            : base(message)
        {
        }
    }
}
