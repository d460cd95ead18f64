using System;

namespace Packhouse
{
    /// <summary>One install of the app. It is immutable.</summary>
    public sealed class DeviceInfo
    {
        /// <summary>Describes an install.</summary>
        /// <param name="id">Any text that the app keeps for the life of the install. With null, it is in no partial rollout.</param>
        /// <param name="platform">The platform, as the engine profile names it, such as <c>android</c>.</param>
        /// <param name="api">The app's engine API, which is 0 or more.</param>
        /// <exception cref="ArgumentException">The id is empty, the platform is no such name, or the api is negative.</exception>
        public DeviceInfo(string? id, string platform, int api)
        {
            if (id?.Length == 0)
            {
                throw new ArgumentException("Expected text that is not empty, or null.", nameof(id));
            }

            if (api < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(api), "Expected the app's engine API, such as 1.");
            }

            Id = id;
            Platform = TextRule.Platform.CheckArgument(platform, nameof(platform));
            Api = api;
        }

        /// <summary>The id that decides this install's place in rollouts. It is never sent.</summary>
        public string? Id { get; }

        /// <summary>The platform whose assets are fetched.</summary>
        public string Platform { get; }

        /// <summary>The app's engine API.</summary>
        public int Api { get; }
    }
}
