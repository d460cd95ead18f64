using System;

namespace Packhouse.Play
{
    /// <summary>A point or an offset in whole millimetres, with y up.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        /// <summary>Makes a point.</summary>
        public Point(long x, long y)
        {
            X = x;
            Y = y;
        }

        /// <summary>Millimetres to the right.</summary>
        public long X { get; }

        /// <summary>Millimetres up.</summary>
        public long Y { get; }

        /// <summary>Adds two offsets.</summary>
        public static Point operator +(Point a, Point b) => new(a.X + b.X, a.Y + b.Y);

        /// <summary>Returns the offset from the second point to the first.</summary>
        public static Point operator -(Point a, Point b) => new(a.X - b.X, a.Y - b.Y);

        /// <summary>Returns whether two points are the same.</summary>
        public static bool operator ==(Point a, Point b) => a.Equals(b);

        /// <summary>Returns whether two points differ.</summary>
        public static bool operator !=(Point a, Point b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Point other) => X == other.X && Y == other.Y;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Point other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");

        /// <summary>Returns the straight distance between two points, rounded down.</summary>
        internal static long Distance(Point a, Point b) => Fixed.Sqrt((a.X - b.X) * (a.X - b.X) + (a.Y - b.Y) * (a.Y - b.Y));

        /// <summary>Returns the point that is a Q16.16 share of the way from one to another.</summary>
        internal static Point Blend(Point from, Point to, long share) =>
            new(Fixed.Blend(from.X, to.X, share), Fixed.Blend(from.Y, to.Y, share));
    }
}
