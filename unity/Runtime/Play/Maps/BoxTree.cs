using System;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Finds which of many fixed boxes touch another, so that the work of a tick does not grow with the size of the map.</summary>
    internal sealed class BoxTree
    {
        // A few boxes are tested faster one by one than through more nodes.
        private const int MaxLeafSize = 8;

        private readonly Box[] _boxes;

        // The boxes' indexes. Each node holds a range of them, whose halves are its children.
        private readonly int[] _order;

        // The box around each node. The children of node N are 2N and 2N + 1.
        private readonly Box[] _nodes;
        private readonly int[] _found;
        private int _foundCount;

        public BoxTree(Box[] boxes)
        {
            _boxes = boxes;
            _order = Enumerable.Range(0, boxes.Length).ToArray();
            _nodes = new Box[boxes.Length / 2 + 2];
            _found = new int[boxes.Length];
            if (boxes.Length > 0)
            {
                Build(1, 0, boxes.Length);
            }
        }

        /// <summary>The index of a box that the last search found. They are in rising order.</summary>
        public int this[int place] => _found[place];

        /// <summary>Finds the boxes that touch one, and returns how many they are.</summary>
        public int Search(in Box box)
        {
            _foundCount = 0;
            if (_boxes.Length > 0)
            {
                Search(box, 1, 0, _boxes.Length);
            }

            return _foundCount;
        }

        private void Build(int node, int start, int end)
        {
            Box[] boxes = _order.AsSpan(start, end - start).ToArray().Select(index => _boxes[index]).ToArray();
            _nodes[node] = boxes.Aggregate((all, box) => all.Joined(box));
            if (end - start <= MaxLeafSize)
            {
                return;
            }

            Box middles = boxes.Select(box => Box.At(box.Middle)).Aggregate((all, middle) => all.Joined(middle));
            long[] places = Array.ConvertAll(boxes, box => middles.Width >= middles.Height ? box.Middle.X : box.Middle.Y);
            int[] sorted = _order.AsSpan(start, end - start).ToArray();
            Array.Sort(places, sorted);
            sorted.CopyTo(_order, start);
            Build(2 * node, start, (start + end) >> 1);
            Build(2 * node + 1, (start + end) >> 1, end);
        }

        private void Search(in Box box, int node, int start, int end)
        {
            if (!_nodes[node].Touches(box))
            {
                return;
            }

            if (end - start > MaxLeafSize)
            {
                Search(box, 2 * node, start, (start + end) >> 1);
                Search(box, 2 * node + 1, (start + end) >> 1, end);
                return;
            }

            for (int place = start; place < end; place++)
            {
                if (_boxes[_order[place]].Touches(box))
                {
                    Keep(_order[place]);
                }
            }
        }

        private void Keep(int index)
        {
            int place = _foundCount++;
            for (; place > 0 && _found[place - 1] > index; place--)
            {
                _found[place] = _found[place - 1];
            }

            _found[place] = index;
        }
    }
}
