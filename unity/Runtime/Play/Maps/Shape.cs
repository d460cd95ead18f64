using System;

namespace Packhouse.Play
{
    /// <summary>The area that a block covers. It may be empty.</summary>
    internal sealed class Shape
    {
        private Box _bounds;

        public Shape(Point[][] outlines, Point[][] ledges)
        {
            Outlines = outlines;
            Ledges = ledges;
            Measure();
        }

        public Shape(params Point[][] outlines)
            : this(outlines, Array.Empty<Point[]>())
        {
        }

        public Point[][] Outlines { get; }

        /// <summary>The one-way tiles of a grid.</summary>
        public Point[][] Ledges { get; }

        public bool IsEmpty => Outlines.Length == 0 && Ledges.Length == 0;

        public ref readonly Box Bounds => ref _bounds;

        /// <summary>Writes an outline in a pose: its top lifted, then turned about the pivot, then moved.</summary>
        public static void Place(Point[] written, in BlockPose pose, Point pivot, Point[] placed)
        {
            long top = long.MinValue;
            foreach (Point corner in written)
            {
                top = Math.Max(top, corner.Y);
            }

            for (int index = 0; index < written.Length; index++)
            {
                Point corner = written[index];
                placed[index] = pose.Place(corner.Y == top ? new Point(corner.X, top + pose.Rise) : corner, pivot);
            }
        }

        public Shape Copy() => new(Array.ConvertAll(Outlines, Copy), Array.ConvertAll(Ledges, Copy));

        /// <summary>Makes this copy of a shape what that shape is in a pose.</summary>
        public void Place(Shape written, in BlockPose pose, Point pivot)
        {
            for (int index = 0; index < Outlines.Length; index++)
            {
                Place(written.Outlines[index], pose, pivot, Outlines[index]);
            }

            for (int index = 0; index < Ledges.Length; index++)
            {
                Place(written.Ledges[index], pose, pivot, Ledges[index]);
            }

            Measure();
        }

        private static Point[] Copy(Point[] outline) => (Point[])outline.Clone();

        private void Measure()
        {
            if (!IsEmpty)
            {
                _bounds = Box.At(Outlines.Length > 0 ? Outlines[0][0] : Ledges[0][0]);
                Include(Outlines);
                Include(Ledges);
            }
        }

        private void Include(Point[][] outlines)
        {
            foreach (Point[] outline in outlines)
            {
                foreach (Point corner in outline)
                {
                    if (!_bounds.Contains(corner.X, corner.Y))
                    {
                        _bounds = _bounds.Joined(Box.At(corner));
                    }
                }
            }
        }
    }
}
