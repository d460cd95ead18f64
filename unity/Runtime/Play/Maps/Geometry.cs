namespace Packhouse.Play
{
    /// <summary>Points along segments, in whole millimetres and rounded down.</summary>
    internal static class Geometry
    {
        /// <summary>Returns the point that is <paramref name="part"/> of <paramref name="whole"/> of the way from a to b.</summary>
        public static Point Between(Point a, Point b, long part, long whole) =>
            new(a.X + Fixed.FloorDiv((b.X - a.X) * part, whole), a.Y + Fixed.FloorDiv((b.Y - a.Y) * part, whole));

        /// <summary>Returns the height at x of the segment from (x0, y0) to (x1, y1). Past either end, it is that end's.</summary>
        public static long HeightOn(long x0, long y0, long x1, long y1, long x)
        {
            if (x <= x0 || y0 == y1)
            {
                return y0;
            }

            return x >= x1 ? y1 : y0 + Fixed.FloorDiv((y1 - y0) * (x - x0), x1 - x0);
        }
    }
}
