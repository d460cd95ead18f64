using System.Collections.Generic;

namespace Packhouse.Play
{
    /// <summary>One behaviour of a block, with its slots filled in.</summary>
    internal sealed class BoundBehaviour
    {
        /// <summary>Gives each slot the block's parameter, or else the profile's constant, or else its default.</summary>
        public BoundBehaviour(Block block, Binding binding, BehaviourSpec spec)
        {
            Block = block;
            Binding = binding;
            Spec = spec;
            var slots = new Dictionary<string, Value>(spec.DefaultSlots);
            foreach (string slot in binding.Constants.Names)
            {
                slots[slot] = binding.Constants[slot];
            }

            foreach ((string slot, string parameter) in binding.Params)
            {
                if (!block[parameter].IsNone)
                {
                    slots[slot] = block[parameter];
                }
            }

            Slots = Value.Of(slots);
        }

        public Block Block { get; }

        public Binding Binding { get; }

        public BehaviourSpec Spec { get; }

        public string Name => Binding.Behaviour;

        public Value Slots { get; }
    }
}
