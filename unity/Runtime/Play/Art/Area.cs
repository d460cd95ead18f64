using System;

namespace Packhouse.Play
{
    /// <summary>An upright rectangle whose sides need not be whole: of the map, or of an image.</summary>
    internal readonly struct Area
    {
        public Area(double x0, double y0, double x1, double y1)
        {
            X0 = x0;
            Y0 = y0;
            X1 = x1;
            Y1 = y1;
        }

        public double X0 { get; }

        public double Y0 { get; }

        public double X1 { get; }

        public double Y1 { get; }

        public double Width => X1 - X0;

        public double Height => Y1 - Y0;

        public bool IsEmpty => !(X0 < X1 && Y0 < Y1);

        public static Area Of(in Box box) => new(box.X0, box.Y0, box.X1, box.Y1);

        /// <summary>Returns what the two share, which may be empty.</summary>
        public Area Within(in Area other) => new(Math.Max(X0, other.X0), Math.Max(Y0, other.Y0), Math.Min(X1, other.X1), Math.Min(Y1, other.Y1));
    }
}
