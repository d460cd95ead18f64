using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>Chooses among the patches that a list names, by the packs that a state has registered. Thread-safe.</summary>
    internal sealed class PackPatchChooser
    {
        private readonly string _platform;
        private readonly HashSet<string> _bases;

        public PackPatchChooser(State state, string platform)
        {
            _platform = platform;
            _bases = state.StoredPacks();

            // The registry deletes the patches of a killed pack.
            _bases.RemoveWhere(state.Kills.Packs.Contains);
        }

        /// <summary>Returns the cheapest patch to a pack that the phone can use, or null.</summary>
        public PackPatchRef? Choose(ListedPack pack)
        {
            PackPatchRef? cheapest = null;
            foreach (PackPatchRef patch in pack.PatchesOn(_platform))
            {
                if (_bases.Contains(patch.Base) && (cheapest is null || patch.Bytes < cheapest.Bytes))
                {
                    cheapest = patch;
                }
            }

            return cheapest;
        }
    }
}
