using System;
using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>The settings of a <see cref="Phone"/> that have defaults.</summary>
    public sealed class PhoneOptions
    {
        /// <summary>The items that the player has bought. They are fetched at every splash, and never evicted.</summary>
        public IEnumerable<string> Owned { get; set; } = Array.Empty<string>();

        /// <summary>The region, app version and tags that decide which limited releases the phone gets. By default it is told none.</summary>
        public AudienceInfo Audience { get; set; } = new();

        /// <summary>A filled store inside the app, with which a first launch plays with no network.</summary>
        public IShippedStore? Shipped { get; set; }

        /// <summary>Makes the requests. By default the phone has an <see cref="HttpTransport"/>. It never disposes of yours.</summary>
        public ITransport? Transport { get; set; }

        /// <summary>Is called before every request, on a worker thread, and may change its URL or add headers.</summary>
        /// <remarks>
        /// It sees load reports too. Whatever URL a file comes from, it is verified in the same way. If it throws, that attempt
        /// fails, and <see cref="CheckResult.Problems"/> has the message.
        /// </remarks>
        public Action<TransportRequest>? OnRequest { get; set; }

        /// <summary>Verifies signatures. By default, the package's own managed code does.</summary>
        public ISignatureVerifier Verifier { get; set; } = new Ed25519Verifier();

        /// <summary>The phone's deadlines and sizes.</summary>
        public Limits Limits { get; set; } = new();

        /// <summary>Tells the time. It decides only whether a check is <see cref="CheckStatus.Stale"/>.</summary>
        public Func<DateTimeOffset> Clock { get; set; } = () => DateTimeOffset.UtcNow;

        internal PhoneOptions CheckedCopy()
        {
            if (Audience is null || Verifier is null || Limits is null || Clock is null)
            {
                throw new ArgumentException("Audience, Verifier, Limits and Clock must not be null. Leave them out to get the defaults.");
            }

            var copy = (PhoneOptions)MemberwiseClone();
            copy.Owned = TextRule.Item.CheckArguments(Owned, nameof(Owned));
            copy.Limits = Limits.CheckedCopy();
            return copy;
        }
    }
}
