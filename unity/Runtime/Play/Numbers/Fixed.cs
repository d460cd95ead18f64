using System;

namespace Packhouse.Play
{
    /// <summary>Integer arithmetic that gives the same bits on every machine.</summary>
    /// <remarks>
    /// C#'s <c>/</c> rounds toward zero, and Python's <c>//</c> rounds down. So wherever a value can be negative, the
    /// runtime names its rounding.
    /// </remarks>
    internal static class Fixed
    {
        /// <summary>The number 1 in Q16.16.</summary>
        public const long One = 1 << 16;

        /// <summary>Divides and rounds down, so -1 / 2 is -1.</summary>
        public static long FloorDiv(long numerator, long denominator)
        {
            long quotient = numerator / denominator;
            bool wasRoundedUp = (numerator ^ denominator) < 0 && quotient * denominator != numerator;
            return wasRoundedUp ? quotient - 1 : quotient;
        }

        /// <summary>Returns the remainder of <see cref="FloorDiv"/>. With a positive divisor it is never negative.</summary>
        public static long FloorMod(long numerator, long denominator) => numerator - FloorDiv(numerator, denominator) * denominator;

        /// <summary>Divides and drops the fraction, so -1 / 2 is 0.</summary>
        public static long TowardZero(long numerator, long denominator) => numerator / denominator;

        /// <summary>Divides and rounds to the nearest whole number, with ties away from zero.</summary>
        public static long ToNearest(long numerator, long denominator)
        {
            long divisor = Abs(denominator);
            long quotient = (Abs(numerator) + (divisor >> 1)) / divisor;
            return (numerator ^ denominator) < 0 ? -quotient : quotient;
        }

        /// <summary>Returns <c>ToNearest(value, One)</c>, without a division.</summary>
        public static long Round(long value) => value < 0 ? -((One / 2 - value) >> 16) : (value + One / 2) >> 16;

        /// <summary>Returns the square root of a number that is not negative, rounded down.</summary>
        public static long Sqrt(long value)
        {
            long bit = 1L << 62;
            while (bit > value && bit != 0)
            {
                bit >>= 2;
            }

            long root = 0;
            for (; bit != 0; bit >>= 2)
            {
                long trial = root + bit;
                root >>= 1;
                if (value >= trial)
                {
                    value -= trial;
                    root += bit;
                }
            }

            return root;
        }

        /// <summary>Returns the size of a number. Unlike <see cref="Math.Abs(long)"/>, it cannot throw.</summary>
        public static long Abs(long value) => value < 0 ? -value : value;

        /// <summary>Returns the value, kept between two bounds. If the bounds cross, <paramref name="high"/> wins.</summary>
        public static long Clamp(long value, long low, long high) => Math.Min(Math.Max(value, low), high);

        /// <summary>Returns the nearest value that fits in 32 bits.</summary>
        public static long Saturate(long value) => Clamp(value, int.MinValue, int.MaxValue);

        /// <summary>Multiplies two Q16.16 numbers, rounding toward zero.</summary>
        public static long Mul(long a, long b) => Saturate(a * b / One);

        /// <summary>Divides two Q16.16 numbers, rounding toward zero. Division by zero gives 0.</summary>
        public static long Div(long a, long b) => b == 0 ? 0 : Saturate(TowardZero(a * One, b));

        /// <summary>Returns the value that is a Q16.16 share of the way from one number to another, rounding toward the first.</summary>
        public static long Lerp(long from, long to, long share) => from + (to - from) * Clamp(share, 0, One) / One;

        /// <summary>Returns the value that is a Q16.16 share of the way from one number to another, rounding to nearest.</summary>
        public static long Blend(long from, long to, long share) => from + Round((to - from) * share);

        /// <summary>Returns 1.0 if the value has reached the edge, and 0 if not.</summary>
        public static long Step(long edge, long value) => value >= edge ? One : 0;
    }
}
