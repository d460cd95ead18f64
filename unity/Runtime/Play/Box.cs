using System;

namespace Packhouse.Play
{
    /// <summary>An upright rectangle in whole millimetres, from its bottom left corner to its top right.</summary>
    public readonly struct Box
    {
        /// <summary>Makes a box from its left, bottom, right and top.</summary>
        public Box(long x0, long y0, long x1, long y1)
        {
            X0 = x0;
            Y0 = y0;
            X1 = x1;
            Y1 = y1;
        }

        /// <summary>The left side.</summary>
        public long X0 { get; }

        /// <summary>The bottom.</summary>
        public long Y0 { get; }

        /// <summary>The right side.</summary>
        public long X1 { get; }

        /// <summary>The top.</summary>
        public long Y1 { get; }

        /// <summary>The width.</summary>
        public long Width => X1 - X0;

        /// <summary>The height.</summary>
        public long Height => Y1 - Y0;

        /// <summary>The middle, rounded down.</summary>
        public Point Middle => new((X0 + X1) >> 1, (Y0 + Y1) >> 1);

        /// <summary>Returns whether the boxes share any area. Boxes that only touch do not.</summary>
        public bool Overlaps(in Box other) => X0 < other.X1 && other.X0 < X1 && Y0 < other.Y1 && other.Y0 < Y1;

        /// <inheritdoc/>
        public override string ToString() => $"{new Point(X0, Y0)} to {new Point(X1, Y1)}";

        internal static Box At(Point point) => new(point.X, point.Y, point.X, point.Y);

        /// <summary>Returns whether the boxes overlap, or share an edge or a corner.</summary>
        internal bool Touches(in Box other) => X0 <= other.X1 && other.X0 <= X1 && Y0 <= other.Y1 && other.Y0 <= Y1;

        /// <summary>Returns whether a point is inside the box or on its edge.</summary>
        internal bool Contains(long x, long y) => X0 <= x && x <= X1 && Y0 <= y && y <= Y1;

        internal Box Grown(long by) => new(X0 - by, Y0 - by, X1 + by, Y1 + by);

        internal Box Moved(long dx, long dy) => new(X0 + dx, Y0 + dy, X1 + dx, Y1 + dy);

        /// <summary>Returns the smallest box that holds both.</summary>
        internal Box Joined(in Box other) =>
            new(Math.Min(X0, other.X0), Math.Min(Y0, other.Y0), Math.Max(X1, other.X1), Math.Max(Y1, other.Y1));

        /// <summary>Returns its corners, anticlockwise from the bottom left.</summary>
        internal Point[] ToOutline() => new[] { new Point(X0, Y0), new Point(X1, Y0), new Point(X1, Y1), new Point(X0, Y1) };
    }
}
