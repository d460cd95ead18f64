using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>A phone's deadlines and sizes. Each must be above zero, but for a retry's wait, which may be zero.</summary>
    public sealed class Limits
    {
        // The longest that a timer can wait.
        private static readonly TimeSpan LongestWait = TimeSpan.FromMilliseconds(int.MaxValue);

        /// <summary>How long a splash, a fetch or a join waits before it leaves the rest to the background. The default is 12 s.</summary>
        public TimeSpan SplashTimeout { get; set; } = TimeSpan.FromSeconds(12);

        /// <summary>The wait before each retry of a file. The default is 1, 3 and 6 s.</summary>
        public IReadOnlyList<TimeSpan> RetryWaits { get; set; } =
            new[] { TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(3), TimeSpan.FromSeconds(6) };

        /// <summary>How long a request may bring nothing before it counts as failed. The default is 8 s, and the most is 24 days.</summary>
        public TimeSpan StallTimeout { get; set; } = TimeSpan.FromSeconds(8);

        /// <summary>How many bytes the store may hold. The default is 150,000,000.</summary>
        public long StoreBytes { get; set; } = 150_000_000;

        /// <summary>How many requests one check may make at once. The default is 24.</summary>
        public int Connections { get; set; } = 24;

        /// <summary>Whether to fetch, in the background, preloads and what the phone returns to after a limited release. The default is true.</summary>
        public bool FetchAhead { get; set; } = true;

        internal Limits CheckedCopy()
        {
            Require(SplashTimeout > TimeSpan.Zero, nameof(SplashTimeout), "above zero");
            Require(StallTimeout > TimeSpan.Zero && StallTimeout <= LongestWait, nameof(StallTimeout), "above zero, and at most 24 days");
            Require(StoreBytes > 0, nameof(StoreBytes), "above zero");
            Require(Connections > 0, nameof(Connections), "above zero");
            bool areWaitsInRange = RetryWaits is not null && RetryWaits.All(wait => wait >= TimeSpan.Zero && wait <= LongestWait);
            Require(areWaitsInRange, nameof(RetryWaits), "from zero to 24 days each");
            var copy = (Limits)MemberwiseClone();
            copy.RetryWaits = RetryWaits.ToList();
            return copy;
        }

        private static void Require(bool condition, string name, string expected)
        {
            if (!condition)
            {
                throw new ArgumentOutOfRangeException(name, $"Limits.{name} must be {expected}.");
            }
        }
    }
}
