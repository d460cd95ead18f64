using System;

namespace Packhouse.Play
{
    /// <summary>A trapezoid with upright sides. Any outline is cut into these, so one overlap test serves all shapes.</summary>
    /// <remarks>A moving block uses its slabs again in each pose, so that a tick allocates none.</remarks>
    internal sealed class Slab
    {
        // The box around it.
        public long X0;
        public long X1;
        public long Y0;
        public long Y1;

        // The heights of its edges at X0 and at X1.
        public long Bottom0;
        public long Bottom1;
        public long Top0;
        public long Top1;

        /// <summary>Whether it bears a fighter from above and lets one pass from below.</summary>
        public bool IsOneWay;

        public Slab(MapBlock block) => Block = block;

        public MapBlock Block { get; }

        public Box Bounds => new(X0, Y0, X1, Y1);

        /// <summary>1 if its top rises to the right, -1 if it falls, and 0 if it is level.</summary>
        public int Uphill => Math.Sign(Top1 - Top0);

        /// <summary>Returns the first of the slabs whose top is highest between two x and two heights, and raises low to just above it.</summary>
        public static Slab? Highest(ReusedList<Slab> slabs, long left, long right, ref long low, long high)
        {
            Slab? highest = null;
            foreach (Slab slab in slabs)
            {
                if (slab.X0 >= right || slab.X1 <= left)
                {
                    continue;
                }

                long top = slab.TopUnder(left, right);
                if (low <= top && top <= high)
                {
                    highest = slab;
                    low = top + 1;
                }
            }

            return highest;
        }

        public void Set(long x0, long x1, long bottom0, long bottom1, long top0, long top1)
        {
            X0 = x0;
            X1 = x1;
            Bottom0 = bottom0;
            Bottom1 = bottom1;
            Top0 = top0;
            Top1 = top1;
            Y0 = Math.Min(bottom0, bottom1);
            Y1 = Math.Max(top0, top1);
        }

        public long TopAt(long x) => Geometry.HeightOn(X0, Top0, X1, Top1, x);

        /// <summary>Returns the highest point of its top edge between two x.</summary>
        public long TopUnder(long left, long right) => Top0 == Top1 ? Top0 : TopAt(Top0 > Top1 ? left : right);

        /// <summary>Returns the lowest point of its bottom edge between two x.</summary>
        public long BottomOver(long left, long right) => Geometry.HeightOn(X0, Bottom0, X1, Bottom1, Bottom0 < Bottom1 ? left : right);

        public bool Touches(in Box box) => X0 <= box.X1 && box.X0 <= X1 && Y0 <= box.Y1 && box.Y0 <= Y1;

        /// <summary>Returns whether it shares any area with a box.</summary>
        public bool Overlaps(long left, long bottom, long right, long top) =>
            X0 < right && left < X1 && bottom < Y1 && Y0 < top && bottom < TopUnder(left, right) && BottomOver(left, right) < top;
    }
}
