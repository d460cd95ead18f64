namespace Packhouse.Play.Figures
{
    /// <summary>Arithmetic on shares, where <see cref="Units.PlainOne"/> is the whole.</summary>
    internal static class Shares
    {
        public const long Whole = Units.PlainOne;

        /// <summary>Returns a share of a value, rounded to the nearest whole number, with ties away from zero.</summary>
        public static long ScaleBy(long value, long share)
        {
            if (share == Whole)
            {
                return value;
            }

            long product = value * share;
            long half = product < 0 ? -Whole / 2 : Whole / 2;
            return (product + half) / Whole;
        }

        public static Point ScaleBy(Point point, long share) => new(ScaleBy(point.X, share), ScaleBy(point.Y, share));

        /// <summary>Returns the point that is a share of the way from one to another.</summary>
        public static Point Between(Point start, Point end, long share) => start + ScaleBy(end - start, share);

        /// <summary>Returns a share that rises from nothing to the whole over a duration, gently at both ends.</summary>
        public static long Ramp(long elapsed, long duration)
        {
            if (elapsed >= duration)
            {
                return Whole;
            }

            if (elapsed <= 0)
            {
                return 0;
            }

            return Ease.InOut.Apply(elapsed * Fixed.One / duration) * Whole / Fixed.One;
        }

        /// <summary>Returns a share that rises smoothly from nothing to the whole and falls back, once a period.</summary>
        public static long Pulse(long tick, long period)
        {
            long cosine = Trig.Cos(Fixed.FloorDiv(tick * Units.Turn, period));
            return (Fixed.One - cosine) * Whole / (2 * Fixed.One);
        }
    }
}
