using System;

namespace Packhouse.Play
{
    /// <summary>Pulses on the first tick.</summary>
    internal sealed class StartNode : Node
    {
        public StartNode(NodeContext context)
            : base(context)
        {
        }

        public override void Emit(long tick) => Outputs[0].IsOn = tick == 0;
    }

    /// <summary>Pulses <c>every</c> so often, from <c>after</c> on, and at most so many <c>times</c>.</summary>
    internal sealed class TickNode : Node
    {
        private readonly long _firstBeat;
        private readonly long _every;
        private readonly long _times;

        public TickNode(NodeContext context)
            : base(context)
        {
            Value slots = context.Slots;
            _firstBeat = slots["after"].IsNone ? slots["every"].Number : slots["after"].Number;
            _every = Math.Max(slots["every"].Number, 1);
            _times = slots["times"].IsNone ? long.MaxValue : slots["times"].Number;
        }

        public override void Emit(long tick)
        {
            long elapsed = tick - _firstBeat;
            Outputs[0].IsOn = elapsed >= 0 && elapsed % _every == 0 && elapsed / _every < _times;
        }
    }

    /// <summary>Gives the match's numbers.</summary>
    internal sealed class MatchNode : Node
    {
        private readonly World _world;

        public MatchNode(NodeContext context)
            : base(context) => _world = context.World;

        public override void Emit(long tick)
        {
            Outputs[0].Value = FitNumber(_world.Alive);
            Outputs[1].Value = FitNumber(_world.Score);
            Outputs[2].Value = FitNumber(_world.Phase);
        }
    }

    /// <summary>Sends a pulse on to one of its outputs, at random. It draws on every tick, pulse or none.</summary>
    internal abstract class RandomNode : Node
    {
        private readonly WiredInput _in;
        private RandomStream _stream;

        protected RandomNode(NodeContext context)
            : base(context)
        {
            _in = context.Input("in");
            _stream = context.World.Played.StreamOf(context.Id).Open();
        }

        public override void Emit(long tick)
        {
            long chosen = Choose(ref _stream);
            bool isPulsed = _in.IsOn;
            for (int index = 0; index < Outputs.Length; index++)
            {
                Outputs[index].IsOn = isPulsed && index == chosen;
            }
        }

        /// <summary>Draws the index of an output.</summary>
        protected abstract long Choose(ref RandomStream stream);

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _stream);
    }

    /// <summary>Sends a pulse to <c>yes</c> by its odds, and otherwise to <c>no</c>.</summary>
    internal sealed class ChanceNode : RandomNode
    {
        private readonly long _odds;

        public ChanceNode(NodeContext context)
            : base(context) => _odds = context.Slots["odds"].Number;

        protected override long Choose(ref RandomStream stream) => stream.Chance(_odds) ? 0 : 1;
    }

    /// <summary>Sends a pulse to one of its first outputs, each as likely as the next.</summary>
    internal sealed class PickNode : RandomNode
    {
        private readonly long _among;

        public PickNode(NodeContext context)
            : base(context) => _among = context.Slots["among"].Number;

        protected override long Choose(ref RandomStream stream) => stream.Below(_among);
    }

    /// <summary>Is on by a rule about how many of its wires are on, and how many it has.</summary>
    internal sealed class BooleanNode : Node
    {
        private readonly WiredInput _in;
        private readonly Func<long, int, bool> _rule;

        public BooleanNode(NodeContext context, Func<long, int, bool> rule)
            : base(context)
        {
            _in = context.Input("in");
            _rule = rule;
        }

        public override void Emit(long tick) => Outputs[0].IsOn = _rule(_in.Sum, _in.WireCount);
    }

    /// <summary>Compares <c>a</c> with <c>b</c>, or with the number <c>to</c> if <c>b</c> has no wire.</summary>
    internal sealed class CompareNode : Node
    {
        private readonly WiredInput _a;
        private readonly WiredInput _b;
        private readonly long _to;
        private readonly Func<long, long, bool> _compare;

        public CompareNode(NodeContext context)
            : base(context)
        {
            _a = context.Input("a");
            _b = context.Input("b");
            _to = context.Slots["to"].Number;
            _compare = context.Slots["is"].Text switch
            {
                "equal" => (a, b) => a == b,
                "notEqual" => (a, b) => a != b,
                "above" => (a, b) => a > b,
                "atLeast" => (a, b) => a >= b,
                "below" => (a, b) => a < b,
                "atMost" => (a, b) => a <= b,
                string other => throw Malformed.Because($"\"{other}\" is not a comparison"),
            };
        }

        public override void Emit(long tick) => Outputs[0].IsOn = _compare(_a.Sum, _b.WireCount > 0 ? _b.Sum : _to);
    }

    /// <summary>Passes its input on while it is open.</summary>
    internal sealed class GateNode : Node
    {
        private readonly WiredInput _in;
        private readonly WiredInput _open;

        public GateNode(NodeContext context)
            : base(context)
        {
            _in = context.Input("in");
            _open = context.Input("open");
        }

        public override void Emit(long tick) => Outputs[0].IsOn = _in.IsOn && _open.IsOn;
    }
}
