using System;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>An index of a world's blocks by where each can ever be. It gives them in the document's order.</summary>
    internal sealed class Surroundings
    {
        // "Near" is measured in cells about 2 m wide, and a block that covers too many of them is near everything.
        private const int CellBits = 11;
        private const long WithinCell = (1 << CellBits) - 1;
        private const int MaxCells = 4096;

        // No fighter is ever beside so many slabs on a real map. A list that needs more room grows.
        private const int MaxSlabsReserved = 4096;

        // The slabs of bodies that never move or go away, the other bodies, and the blocks that have an effect.
        private readonly Slab[] _fixed;
        private readonly MapBlock[] _changing;
        private readonly MapBlock[] _felt;
        private readonly BoxTree _fixedTree;
        private readonly BoxTree _changingTree;
        private readonly BoxTree _feltTree;
        private readonly bool _hasHugeChangingBody;

        public Surroundings(World world)
        {
            MapBlock[] blocks = world.Blocks.Where(block => !block.Shape.IsEmpty).ToArray();
            _fixed = blocks.Where(block => block.Static.IsBody && !block.Static.Changes)
                .SelectMany(block => Enumerable.Range(0, block.Slabs.Count), (block, index) => block.Slabs[index])
                .ToArray();
            _changing = blocks.Where(block => block.Static.IsBody && block.Static.Changes).ToArray();
            _felt = blocks.Where(block => block.Effects.IsFelt).ToArray();

            Box[] changingReaches = Array.ConvertAll(_changing, block => block.Static.Reach(world.Frame));
            _fixedTree = new BoxTree(Array.ConvertAll(_fixed, slab => slab.Bounds));
            _changingTree = new BoxTree(changingReaches);
            _feltTree = new BoxTree(Array.ConvertAll(_felt, block => block.Static.Reach(world.Frame)));
            _hasHugeChangingBody = changingReaches.Any(reach => CellsOf(reach) > MaxCells);
        }

        /// <summary>Returns a list with room for what <see cref="FindSlabs"/> gives.</summary>
        public ReusedList<Slab> NewSlabList() => new(Math.Min(_fixed.Length + _changing.Sum(block => block.Slabs.Capacity), MaxSlabsReserved));

        /// <summary>Returns a list with room for what <see cref="FindFelt"/> gives.</summary>
        public ReusedList<MapBlock> NewBlockList() => new(_felt.Length);

        /// <summary>Returns whether a body that moves or goes away can ever be in the same cell as some of a box.</summary>
        public bool HasChangingBodyNear(in Box box) => _hasHugeChangingBody
            || _changingTree.Search(new Box(box.X0 & ~WithinCell, box.Y0 & ~WithinCell, box.X1 | WithinCell, box.Y1 | WithinCell)) > 0;

        /// <summary>Lists the slabs of bodies that touch a box on this tick: the fixed ones first.</summary>
        public void FindSlabs(in Box box, ReusedList<Slab> solids, ReusedList<Slab> ledges)
        {
            solids.Clear();
            ledges.Clear();
            int count = _fixedTree.Search(box);
            for (int place = 0; place < count; place++)
            {
                Slab slab = _fixed[_fixedTree[place]];
                (slab.IsOneWay ? ledges : solids).Add(slab);
            }

            count = _changingTree.Search(box);
            for (int place = 0; place < count; place++)
            {
                MapBlock block = _changing[_changingTree[place]];
                if (block.IsPresent && block.MayOverlap(box.Grown(1)))
                {
                    AddTouching(block.Slabs, box, solids, ledges);
                }
            }
        }

        /// <summary>Lists the blocks with an effect that overlap a box on this tick.</summary>
        public void FindFelt(in Box box, ReusedList<MapBlock> blocks)
        {
            blocks.Clear();
            int count = _feltTree.Search(box);
            for (int place = 0; place < count; place++)
            {
                MapBlock block = _felt[_feltTree[place]];
                if (block.IsPresent && block.Overlaps(box))
                {
                    blocks.Add(block);
                }
            }
        }

        private static long CellsOf(Box box) =>
            ((box.X1 >> CellBits) - (box.X0 >> CellBits) + 1) * ((box.Y1 >> CellBits) - (box.Y0 >> CellBits) + 1);

        private static void AddTouching(Slabs slabs, in Box box, ReusedList<Slab> solids, ReusedList<Slab> ledges)
        {
            for (int index = 0; index < slabs.Count; index++)
            {
                Slab slab = slabs[index];
                if (slab.Touches(box))
                {
                    (slab.IsOneWay ? ledges : solids).Add(slab);
                }
            }
        }
    }
}
