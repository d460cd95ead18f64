using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>One block of a pack, with its defaults filled in. A block of the game's own profile is read like any other.</summary>
    public sealed class Block
    {
        private readonly EngineProfile _profile;

        // The gore levels that it is limited to. Empty means all.
        private readonly GoreLevel[] _goreLevels;

        internal Block(string id, BlockSpec spec, Value parameters, GoreLevel[] goreLevels, EngineProfile profile)
        {
            _profile = profile;
            Id = id;
            Spec = spec;
            Parameters = parameters;
            _goreLevels = goreLevels;
            Behaviours = Array.ConvertAll(spec.Bindings, binding => new BoundBehaviour(this, binding, profile.Behaviour(binding.Behaviour)));
        }

        /// <summary>The id, which no other block of the pack has.</summary>
        public string Id { get; }

        /// <summary>The type, such as <c>map.door</c>.</summary>
        public string Type => Spec.Type;

        /// <summary>Every parameter, as a record. That includes those that only the game knows what to do with.</summary>
        public Value Parameters { get; }

        /// <summary>Its place among the document's blocks, or among its nodes.</summary>
        internal int Index { get; init; }

        internal BlockSpec Spec { get; }

        internal BoundBehaviour[] Behaviours { get; }

        /// <summary>Why it takes no part in this playing, if it takes none.</summary>
        internal Absence Absence { get; set; }

        internal bool IsShown => Absence == Absence.None;

        /// <summary>A parameter, or none if the block has no such parameter.</summary>
        public Value this[string parameter] => Parameters[parameter];

        /// <summary>Returns whether the block has a behaviour, such as <c>hazard</c>.</summary>
        public bool Has(string behaviour) => Behaviour(behaviour) is not null;

        /// <summary>Returns the slots of a behaviour as a record, or none if the block lacks it.</summary>
        /// <param name="behaviour">The behaviour's name. Code that draws by behaviour also draws blocks that are added later.</param>
        /// <param name="index">Which one, if the block has the behaviour more than once.</param>
        public Value Slots(string behaviour, int index = 0) => Behaviour(behaviour, index)?.Slots ?? Value.None;

        internal BoundBehaviour? Behaviour(string name, int index = 0)
        {
            foreach (BoundBehaviour behaviour in Behaviours)
            {
                if (behaviour.Name == name && index-- == 0)
                {
                    return behaviour;
                }
            }

            return null;
        }

        /// <summary>Returns whether it takes part at a gore level.</summary>
        internal bool IsFor(GoreLevel gore) => _goreLevels.Length == 0 || _goreLevels.Contains(gore);

        internal Block With(Value parameters) => new(Id, Spec, parameters, _goreLevels, _profile) { Index = Index };

        /// <summary>Returns the ids of the blocks that this one names singly, and so cannot do without.</summary>
        internal IEnumerable<string> HangsOn()
        {
            foreach (ParamSpec param in Spec.Params.All)
            {
                if (param.Type != "reference" || !param.Targets.Any(target => target.StartsWith("block", StringComparison.Ordinal)))
                {
                    continue;
                }

                foreach (Value id in this[param.Name].AtEachGore())
                {
                    yield return id.Text;
                }
            }
        }
    }
}
