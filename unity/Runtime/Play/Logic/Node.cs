using System;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The wires that lead into one input.</summary>
    internal sealed class WiredInput
    {
        private readonly Signal[] _sources;

        public WiredInput(Signal[] sources) => _sources = sources;

        public int WireCount => _sources.Length;

        /// <summary>The sum of its wires. For levels and pulses, that is how many are on.</summary>
        public long Sum
        {
            get
            {
                long sum = 0;
                foreach (Signal source in _sources)
                {
                    sum += source.Value;
                }

                return sum;
            }
        }

        public bool IsOn => Sum > 0;
    }

    /// <summary>The node that is being made, with its graph and its match.</summary>
    internal sealed record NodeContext(BoundBehaviour Behaviour, Circuit Circuit, World World)
    {
        public Value Slots => Behaviour.Slots;

        public string Id => Behaviour.Block.Id;

        public WiredInput Input(string name) => Circuit.InputAt(EndpointOf(name));

        /// <summary>Returns the port of one of the behaviour's signals. One that the node does not expose gets a name that no wire has.</summary>
        public Endpoint EndpointOf(string signal) => new(Id, Behaviour.Binding.Ports.TryGetValue(signal, out string? port) ? port : $"({signal})");
    }

    /// <summary>A running logic node. All that it remembers is one integer.</summary>
    internal abstract class Node
    {
        protected Node(NodeContext context)
        {
            Outputs = context.Behaviour.Spec.Outputs
                .Select(context.EndpointOf)
                .Concat(Ports.Named(context.Behaviour.Block).Where(port => !port.IsInput).Select(port => new Endpoint(context.Id, port.Name)))
                .Select(context.Circuit.SignalAt)
                .ToArray();
        }

        public long State { get; protected set; }

        /// <summary>Its outputs, in the order that its behaviour declares them. A machine's states follow.</summary>
        protected Signal[] Outputs { get; }

        /// <summary>Returns the node that runs a behaviour, or null if that is not a node's behaviour.</summary>
        public static Node? Create(NodeContext context) => context.Behaviour.Name switch
        {
            "start" => new StartNode(context),
            "tick" => new TickNode(context),
            "match" => new MatchNode(context),
            "chance" => new ChanceNode(context),
            "pick" => new PickNode(context),
            "and" => new BooleanNode(context, (on, wires) => on > 0 && on == wires),
            "or" => new BooleanNode(context, (on, _) => on > 0),
            "xor" => new BooleanNode(context, (on, _) => (on & 1) != 0),
            "not" => new BooleanNode(context, (on, _) => on == 0),
            "compare" => new CompareNode(context),
            "gate" => new GateNode(context),
            "edge" => new EdgeNode(context),
            "toggle" => new ToggleNode(context),
            "latch" => new LatchNode(context),
            "delay" => new DelayNode(context),
            "lag" => new LagNode(context),
            "timer" => new TimerNode(context),
            "counter" => new CounterNode(context),
            "machine" => new MachineNode(context),
            _ => null,
        };

        /// <summary>Returns the number as a wire carries it.</summary>
        public static long FitNumber(long number) => Math.Min(Math.Max(number, short.MinValue), short.MaxValue);

        /// <summary>Sets this tick's outputs.</summary>
        public abstract void Emit(long tick);

        public void Sync(StateCodec codec)
        {
            State = codec.Synced(State, int.MinValue, int.MaxValue);
            SyncOwnState(codec);
            foreach (Signal output in Outputs)
            {
                output.Sync(codec);
            }
        }

        protected virtual void SyncOwnState(StateCodec codec)
        {
        }
    }

    /// <summary>A node that carries something into the next tick.</summary>
    internal abstract class RememberingNode : Node
    {
        protected RememberingNode(NodeContext context)
            : base(context)
        {
        }

        /// <summary>Whether its outputs depend only on earlier ticks, so that a loop of wires may pass through it.</summary>
        public virtual bool IsStateNode => true;

        public void Remember(long tick) => State = NextState(tick);

        protected abstract long NextState(long tick);
    }
}
