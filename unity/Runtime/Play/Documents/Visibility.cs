using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Decides which <c>look</c> blocks a phone leaves out: by conditions, then by gore level, then by its budget.</summary>
    /// <remarks>A <c>sim</c> block is never left out, so phones of every tier play the same match.</remarks>
    internal static class Visibility
    {
        /// <summary>Sets the <see cref="Block.Absence"/> of the blocks that are played, which are in the order of the content's own.</summary>
        public static void Apply(Content content, Block[] played, PlayOptions options)
        {
            HashSet<string> hidden = WithDependants(content, HiddenByConditions(content, options));
            foreach (Block block in played.Where(block => block.Spec.IsLook))
            {
                if (hidden.Contains(block.Id))
                {
                    block.Absence = Absence.Hidden;
                }
                else if (!block.IsFor(options.Gore))
                {
                    block.Absence = Absence.OtherGore;
                }
            }

            Block[] shown = played.Where(block => block.IsShown).Concat(content.Nodes).ToArray();
            DropToFit(content, shown, options);
            HashSet<string> dropped = WithDependants(content, shown.Where(block => !block.IsShown).Select(block => block.Id));
            foreach (Block block in played.Where(block => block.Spec.IsLook && dropped.Contains(block.Id)))
            {
                block.Absence = Absence.Dropped;
            }
        }

        private static IEnumerable<string> HiddenByConditions(Content content, PlayOptions options)
        {
            foreach ((Block block, Value slots) in content.SharedSlots("condition"))
            {
                bool isGoodEnough = (int)options.Tier >= Malformed.IndexOf(slots["fromTier"].Text, Names.Tiers);
                RandomStream stream = StreamName.Of(options.Seed).Then(content.Item).Then(block.Id).Open();
                bool holds = isGoodEnough && stream.Chance(slots["odds"].Number);
                foreach (Value id in slots[holds ? "otherwise" : "show"].Items)
                {
                    yield return id.Text;
                }
            }
        }

        /// <summary>Returns the ids, with those of all the blocks that hang on them at any remove.</summary>
        private static HashSet<string> WithDependants(Content content, IEnumerable<string> ids)
        {
            ILookup<string, string> dependants = content.Blocks
                .SelectMany(block => block.HangsOn(), (block, needed) => (Needed: needed, block.Id))
                .ToLookup(pair => pair.Needed, pair => pair.Id);
            var reached = new HashSet<string>(ids);
            var pending = new Stack<string>(reached);
            while (pending.Count > 0)
            {
                foreach (string dependant in dependants[pending.Pop()])
                {
                    if (reached.Add(dependant))
                    {
                        pending.Push(dependant);
                    }
                }
            }

            return reached;
        }

        /// <summary>Returns a block's cost. A tile layer pays besides for its tiles, as they are before any variance.</summary>
        private static long CostOf(Content content, Block block, PlayOptions options)
        {
            long cost = block.Spec.CostOn(options.Tier);
            if (!block.Has("tiling"))
            {
                return cost;
            }

            Value slots = content.Blocks[block.Index].Slots("tiling").AtGore(options.Gore);
            long height = slots["tileHeight"].IsNone ? slots["tile"].Number : slots["tileHeight"].Number;

            // A view that is not lined up with the grid shows a part of a cell at each side.
            long mostColumns = (content.Profile.TileBudget("viewWidth") / slots["tile"].Number) + 2;
            long mostRows = (content.Profile.TileBudget("viewHeight") / height) + 2;
            long tiles = slots["rows"].Items
                .Select(row => Math.Min(row.Text.Split(' ').Count(cell => cell.Length > 0 && cell != "."), mostColumns))
                .OrderByDescending(count => count)
                .Take((int)Math.Min(mostRows, int.MaxValue))
                .Sum();
            return cost + (tiles / Math.Max(content.Profile.TileBudget("perPoint"), 1));
        }

        /// <summary>Leaves out droppable blocks, the costliest first, and no more of them than it must.</summary>
        private static void DropToFit(Content content, Block[] shown, PlayOptions options)
        {
            long budget = content.Profile.CostBudget(content.Kind, options.Tier);
            Dictionary<Block, long> costs = shown.ToDictionary(block => block, block => CostOf(content, block, options));
            long total = costs.Values.Sum();
            foreach (Block block in shown.OrderByDescending(block => costs[block]))
            {
                long saving = costs[block];
                if (total > budget && saving > 0 && block.Spec.IsLook && block.Slots("detail")["droppable"].Flag)
                {
                    total -= saving;
                    block.Absence = Absence.Dropped;
                }
            }
        }
    }
}
