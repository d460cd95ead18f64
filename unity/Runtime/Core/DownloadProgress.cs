using System;

namespace Packhouse
{
    /// <summary>How far a check's downloads have come. Within one check, <see cref="Done"/> never falls and the total is fixed.</summary>
    public readonly struct DownloadProgress : IEquatable<DownloadProgress>
    {
        private const long BytesPerTenthOfMegabyte = 100_000;

        /// <summary>Makes a progress from two counts of bytes.</summary>
        public DownloadProgress(long done, long total)
        {
            Done = done;
            Total = total;
        }

        /// <summary>The bytes that are here.</summary>
        public long Done { get; }

        /// <summary>The bytes of all packs that were lacking.</summary>
        public long Total { get; }

        /// <summary>The part that is done, from 0 to 1, for a progress bar.</summary>
        public float Fraction => Done >= Total ? 1 : (float)Done / Total;

        /// <summary>The line for the splash screen. The total is rounded up and the count down, so they are equal only at the end.</summary>
        public string Text
        {
            get
            {
                long total = (Total + BytesPerTenthOfMegabyte - 1) / BytesPerTenthOfMegabyte;
                long done = Done >= Total ? total : Done / BytesPerTenthOfMegabyte;
                return FormattableString.Invariant($"Downloading new content\u2026 {done / 10}.{done % 10} / {total / 10}.{total % 10} MB");
            }
        }

        /// <summary>Returns whether both counts are equal.</summary>
        public static bool operator ==(DownloadProgress left, DownloadProgress right) => left.Equals(right);

        /// <summary>Returns whether either count differs.</summary>
        public static bool operator !=(DownloadProgress left, DownloadProgress right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(DownloadProgress other) => Done == other.Done && Total == other.Total;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is DownloadProgress other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Done, Total);

        /// <summary>Returns <see cref="Text"/>.</summary>
        public override string ToString() => Text;
    }
}
