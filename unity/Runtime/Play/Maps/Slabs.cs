using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The slabs of one shape: those of its outlines, and then those of its ledges.</summary>
    internal sealed class Slabs
    {
        private readonly MapBlock _block;
        private readonly ReusedList<Slab> _slabs;

        // The heights at which an outline's edges enter and leave the column that is being cut, from the bottom up.
        private readonly (long Left, long Right)[] _crossings;
        private int _outlineSlabCount;

        /// <summary>Cuts a shape. One that can turn gets room for as many slabs as convex outlines can ever have.</summary>
        public Slabs(MapBlock block, Shape shape, bool canTurn)
        {
            Point[][] outlines = shape.Outlines.Concat(shape.Ledges).ToArray();
            _block = block;
            _crossings = new (long, long)[outlines.Select(outline => outline.Length).DefaultIfEmpty().Max()];
            int spare = canTurn ? outlines.Sum(outline => outline.Length) : 0;
            _slabs = new ReusedList<Slab>(spare);
            while (_slabs.Count < spare)
            {
                _slabs.Add(new Slab(block));
            }

            Cut(shape);
        }

        public int Count { get; private set; }

        /// <summary>How many it has room for.</summary>
        public int Capacity => _slabs.Count;

        public Slab this[int index] => _slabs[index];

        public void Cut(Shape shape)
        {
            Count = 0;
            foreach (Point[] outline in shape.Outlines)
            {
                Cut(outline, isOneWay: !_block.Static.IsSolid);
            }

            _outlineSlabCount = Count;
            foreach (Point[] ledge in shape.Ledges)
            {
                Cut(ledge, isOneWay: true);
            }
        }

        /// <summary>Returns the slabs that are not of ledges.</summary>
        public Slab[] OfOutlines() => Enumerable.Range(0, _outlineSlabCount).Select(index => _slabs[index]).ToArray();

        /// <summary>Returns whether any of them, apart from those of ledges, overlaps a box.</summary>
        public bool Overlap(in Box box)
        {
            for (int index = 0; index < _outlineSlabCount; index++)
            {
                if (_slabs[index].Overlaps(box.X0, box.Y0, box.X1, box.Y1))
                {
                    return true;
                }
            }

            return false;
        }

        /// <summary>Returns the least x of a corner that is right of an x, or <see cref="long.MaxValue"/>.</summary>
        private static long NextCorner(Point[] outline, long x)
        {
            long next = long.MaxValue;
            foreach (Point corner in outline)
            {
                if (corner.X > x && corner.X < next)
                {
                    next = corner.X;
                }
            }

            return next;
        }

        /// <summary>Cuts the inside of an outline, by the even-odd rule: one column between each two corners.</summary>
        private void Cut(Point[] outline, bool isOneWay)
        {
            long x0 = NextCorner(outline, long.MinValue);
            for (long x1 = NextCorner(outline, x0); x1 != long.MaxValue; x1 = NextCorner(outline, x0))
            {
                int crossings = FindCrossings(outline, x0, x1);
                for (int index = 0; index < crossings; index += 2)
                {
                    if (Count == _slabs.Count)
                    {
                        _slabs.Add(new Slab(_block));
                    }

                    Slab slab = _slabs[Count++];
                    slab.Set(x0, x1, _crossings[index].Left, _crossings[index].Right, _crossings[index + 1].Left, _crossings[index + 1].Right);
                    slab.IsOneWay = isOneWay;
                }

                x0 = x1;
            }
        }

        /// <summary>Lists the edges that cross a column, and returns how many do. Edges at one height keep the outline's order.</summary>
        private int FindCrossings(Point[] outline, long x0, long x1)
        {
            int count = 0;
            for (int index = 0; index < outline.Length; index++)
            {
                Point left = outline[index];
                Point right = outline[index + 1 == outline.Length ? 0 : index + 1];
                if (left.X > right.X)
                {
                    (left, right) = (right, left);
                }

                if (x0 < left.X || x0 >= right.X)
                {
                    continue;
                }

                long y0 = Geometry.HeightOn(left.X, left.Y, right.X, right.Y, x0);
                long y1 = Geometry.HeightOn(left.X, left.Y, right.X, right.Y, x1);
                int place = count++;
                for (; place > 0 && _crossings[place - 1].Left + _crossings[place - 1].Right > y0 + y1; place--)
                {
                    _crossings[place] = _crossings[place - 1];
                }

                _crossings[place] = (y0, y1);
            }

            return count;
        }
    }
}
