using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>One slot of a map behaviour. A formula's number is worked out as a tick begins, and holds all through it.</summary>
    internal sealed class Slot
    {
        /// <summary>The number, or 0 if the slot is left out.</summary>
        public long Number;

        public Slot(Value value)
        {
            Value = value;
            Number = value.At(0);
            IsSet = !value.IsNone;
        }

        public Value Value { get; }

        public bool IsSet { get; }

        public long? Optional => IsSet ? Number : null;
    }

    /// <summary>The slots of one map behaviour of one block. Look a slot up once, and read it on every tick.</summary>
    internal sealed class Slots
    {
        private readonly Dictionary<string, Slot> _byName;

        public Slots(BoundBehaviour behaviour)
        {
            Behaviour = behaviour;
            _byName = behaviour.Spec.Slots.ToDictionary(name => name, name => new Slot(behaviour.Slots[name]));
        }

        public BoundBehaviour Behaviour { get; }

        /// <summary>Those that hold formulas, in their declared order.</summary>
        public IEnumerable<Slot> Formulas => Behaviour.Spec.Slots.Select(name => _byName[name]).Where(slot => slot.Value.Formula is not null);

        public Slot this[string name] =>
            _byName.GetValueOrDefault(name) ?? throw Malformed.Because($"the profile's {Behaviour.Name} has no slot {name}");
    }
}
