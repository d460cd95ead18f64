using System;

namespace Packhouse.Play
{
    /// <summary>The block, the map and the match in which a mechanism runs.</summary>
    internal sealed record MechanismContext(MapBlock Block, Slots Slots, World World)
    {
        /// <summary>Returns the block's own stream of random numbers for this match.</summary>
        public RandomStream OpenStream() => World.Played.StreamOf(Block.Id).Open();
    }

    /// <summary>One behaviour of one block, running. The mechanisms of a block talk through its <see cref="Status"/>.</summary>
    internal abstract class Mechanism
    {
        /// <summary>The behaviours that have a mechanism, in the order in which they step: when, then where, then what.</summary>
        public static readonly string[] StepOrder =
        {
            "power", "cycle", "schedule", "occasion", "ending",
            "direction", "path", "spin", "swing", "tilt", "slide", "rise", "drop",
            "body", "break", "hazard", "launch", "teleport", "sensor", "supply",
        };

        private readonly Signal[] _inputs;
        private readonly Signal[] _outputs;

        protected Mechanism(MechanismContext context)
        {
            Behaviour = context.Slots.Behaviour;
            Status = context.Block.Status;
            _inputs = Array.ConvertAll(Behaviour.Spec.Inputs, _ => new Signal());
            _outputs = Array.ConvertAll(Behaviour.Spec.Outputs, _ => new Signal());
        }

        public BoundBehaviour Behaviour { get; }

        protected Status Status { get; }

        public static Mechanism Create(MechanismContext context) => context.Slots.Behaviour.Name switch
        {
            "power" => new Power(context),
            "cycle" => new Cycle(context),
            "schedule" => new Schedule(context),
            "occasion" => new Occasion(context),
            "ending" => new Ending(context),
            "direction" => new Direction(context),
            "path" => new PathMechanism(context),
            "spin" => new Spin(context),
            "swing" => new Swing(context),
            "tilt" => new Tilt(context),
            "slide" => new Slide(context),
            "rise" => new Rise(context),
            "drop" => new Drop(context),
            "body" => new Vanish(context),
            "break" => new Break(context),
            "hazard" => new Hazard(context),
            "launch" => new Launch(context),
            "teleport" => new Teleport(context),
            "sensor" => new Sensor(context),
            _ => new Supply(context),
        };

        public Signal Input(string name) => _inputs[Malformed.IndexOf(name, Behaviour.Spec.Inputs)];

        public Signal Output(string name) => _outputs[Malformed.IndexOf(name, Behaviour.Spec.Outputs)];

        /// <summary>Takes the state of tick 0. This happens before the logic's first pass, and again after it.</summary>
        public virtual void Start()
        {
        }

        public abstract void Step();

        public void Sync(StateCodec codec)
        {
            foreach (Signal input in _inputs)
            {
                input.Sync(codec);
            }

            foreach (Signal output in _outputs)
            {
                output.Sync(codec);
            }

            SyncOwnState(codec);
        }

        /// <summary>Moves all that it carries into the next tick, beside its signals and its block's status.</summary>
        protected virtual void SyncOwnState(StateCodec codec)
        {
        }
    }
}
