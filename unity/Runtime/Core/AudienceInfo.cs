using System;
using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>What the app tells its phone, to decide which limited releases it gets. It is immutable, and is never sent.</summary>
    /// <remarks>A value that is left out, or that no audience could name, meets no audience that asks for it.</remarks>
    public sealed class AudienceInfo
    {
        /// <summary>Describes the app and its player.</summary>
        /// <param name="region">An ISO 3166-1 alpha-2 code, such as <c>DE</c>, in either case.</param>
        /// <param name="appVersion">The app's version. Only the numbers at its start count, so <c>2.3.1f1</c> is 2.3.1.</param>
        /// <param name="tags">The groups that the player is in, such as <c>beta-testers</c>. Case matters.</param>
        /// <exception cref="ArgumentException">A tag is null.</exception>
        public AudienceInfo(string? region = null, string? appVersion = null, IEnumerable<string>? tags = null)
        {
            Region = region;
            Version = appVersion is null ? null : VersionNumbers.Read(appVersion);
            Tags = TextRule.Any.CheckArguments(tags, nameof(tags));
        }

        internal string? Region { get; }

        internal VersionNumbers? Version { get; }

        internal IReadOnlyList<string> Tags { get; }
    }
}
