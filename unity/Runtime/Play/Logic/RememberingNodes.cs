using System;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Pulses as its input turns on, and as it turns off. The state is the last tick's input.</summary>
    internal sealed class EdgeNode : RememberingNode
    {
        private readonly WiredInput _in;

        public EdgeNode(NodeContext context)
            : base(context) => _in = context.Input("in");

        public override bool IsStateNode => false;

        public override void Emit(long tick)
        {
            bool isOn = _in.IsOn;
            bool wasOn = State == 1;
            Outputs[0].IsOn = isOn && !wasOn;
            Outputs[1].IsOn = wasOn && !isOn;
        }

        protected override long NextState(long tick) => _in.IsOn ? 1 : 0;
    }

    /// <summary>A node that is on or off. The state is 1 while it is on.</summary>
    internal abstract class FlagNode : RememberingNode
    {
        protected FlagNode(NodeContext context)
            : base(context)
        {
            Reset = context.Input("reset");
            State = context.Slots["startOn"].Flag ? 1 : 0;
        }

        protected WiredInput Reset { get; }

        public override void Emit(long tick)
        {
            Outputs[0].Value = State;
            Outputs[1].Value = 1 - State;
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Require(State is 0 or 1);
    }

    /// <summary>Changes over at each pulse.</summary>
    internal sealed class ToggleNode : FlagNode
    {
        private readonly WiredInput _flip;
        private readonly long _firstState;

        public ToggleNode(NodeContext context)
            : base(context)
        {
            _flip = context.Input("flip");
            _firstState = State;
        }

        protected override long NextState(long tick)
        {
            if (Reset.IsOn)
            {
                return _firstState;
            }

            return _flip.IsOn ? 1 - State : State;
        }
    }

    /// <summary>Turns on at <c>set</c>, and stays on until <c>reset</c>.</summary>
    internal sealed class LatchNode : FlagNode
    {
        private readonly WiredInput _set;

        public LatchNode(NodeContext context)
            : base(context) => _set = context.Input("set");

        protected override long NextState(long tick)
        {
            if (Reset.IsOn)
            {
                return 0;
            }

            return _set.IsOn ? 1 : State;
        }
    }

    /// <summary>Passes a pulse on later. The state counts down to the pulse, which leaves at 1.</summary>
    internal sealed class DelayNode : RememberingNode
    {
        private readonly WiredInput _in;
        private readonly long _by;

        public DelayNode(NodeContext context)
            : base(context)
        {
            _in = context.Input("in");
            _by = context.Slots["by"].Number;
        }

        public override void Emit(long tick) => Outputs[0].IsOn = State == 1;

        protected override long NextState(long tick)
        {
            if (State > 1)
            {
                return State - 1;
            }

            return _in.IsOn ? _by : 0;
        }
    }

    /// <summary>Follows its input once that has stayed changed for long enough.</summary>
    /// <remarks>The state's lowest bit is the output. The rest counts the ticks for which the input has differed.</remarks>
    internal sealed class LagNode : RememberingNode
    {
        private readonly WiredInput _in;
        private readonly long _by;

        public LagNode(NodeContext context)
            : base(context)
        {
            _in = context.Input("in");
            _by = context.Slots["by"].Number;
        }

        public override void Emit(long tick) => Outputs[0].Value = State & 1;

        protected override long NextState(long tick)
        {
            long output = State & 1;
            long ticksDiffered = (State >> 1) + 1;
            long level = _in.IsOn ? 1 : 0;
            return level == output || ticksDiffered >= _by ? level : 2 * ticksDiffered + output;
        }
    }

    /// <summary>Runs for a duration. The state is the ticks since its start: 0 while idle, and one more once finished.</summary>
    internal sealed class TimerNode : RememberingNode
    {
        private readonly WiredInput _start;
        private readonly WiredInput _stop;
        private readonly long _duration;
        private readonly bool _repeats;
        private readonly bool _startsByItself;

        public TimerNode(NodeContext context)
            : base(context)
        {
            _start = context.Input("start");
            _stop = context.Input("stop");
            _duration = context.Slots["duration"].Number;
            _repeats = context.Slots["repeat"].Flag;
            _startsByItself = context.Slots["autostart"].Flag;
        }

        /// <summary>What a formula reads.</summary>
        public long Elapsed => Math.Min(State, _duration);

        private bool IsRunning => State > 0 && State <= _duration;

        public override void Emit(long tick)
        {
            Outputs[0].IsOn = IsRunning;
            Outputs[1].IsOn = State == _duration;
            Outputs[2].IsOn = State > _duration;
        }

        protected override long NextState(long tick)
        {
            if (_stop.IsOn)
            {
                return 0;
            }

            if (_start.IsOn || (_startsByItself && tick == 0) || (_repeats && State == _duration))
            {
                return 1;
            }

            return IsRunning ? State + 1 : State;
        }
    }

    /// <summary>Counts pulses up and down, between its <c>min</c> and <c>max</c>.</summary>
    internal sealed class CounterNode : RememberingNode
    {
        private readonly WiredInput _up;
        private readonly WiredInput _down;
        private readonly WiredInput _reset;
        private readonly long _start;
        private readonly long _min;
        private readonly long _max;
        private readonly long _target;

        public CounterNode(NodeContext context)
            : base(context)
        {
            _up = context.Input("up");
            _down = context.Input("down");
            _reset = context.Input("reset");
            _min = context.Slots["min"].Number;
            _max = context.Slots["max"].Number;
            _target = context.Slots["target"].Number;
            State = _start = context.Slots["start"].Number;
        }

        public override void Emit(long tick)
        {
            Outputs[0].Value = State;
            Outputs[1].IsOn = State >= _target;
        }

        protected override long NextState(long tick) => _reset.IsOn ? _start : Fixed.Clamp(State + _up.Sum - _down.Sum, _min, _max);
    }

    /// <summary>A state machine. The state's low 16 bits count the ticks spent in the current state; the rest say which it is.</summary>
    internal sealed class MachineNode : RememberingNode
    {
        private const int WaitBits = 16;
        private const long MaxWait = (1 << WaitBits) - 1;

        private readonly WiredInput _reset;
        private readonly Transition[] _transitions;
        private readonly int _stateCount;

        public MachineNode(NodeContext context)
            : base(context)
        {
            string[] states = Array.ConvertAll(context.Slots["states"].Items, state => state.Text);
            Malformed.Unless(states.Length > 0 && states.Distinct().Count() == states.Length, "a machine's states must differ");
            _stateCount = states.Length;
            _reset = context.Input("reset");
            _transitions = Array.ConvertAll(context.Slots["transitions"].Items, transition => ReadTransition(transition, states, context));
        }

        private long Current => State >> WaitBits;

        public override void Emit(long tick)
        {
            Outputs[0].Value = Current;
            for (int index = 0; index < _stateCount; index++)
            {
                Outputs[1 + index].IsOn = index == Current;
            }
        }

        protected override long NextState(long tick)
        {
            if (_reset.IsOn)
            {
                return 0;
            }

            long waited = Math.Min((State & MaxWait) + 1, MaxWait);
            foreach (Transition transition in _transitions)
            {
                bool leavesThisState = transition.From is int from ? from == Current : transition.To != Current;
                if (leavesThisState && waited >= transition.After && (transition.Trigger is null || transition.Trigger.IsOn))
                {
                    return (long)transition.To << WaitBits;
                }
            }

            return (Current << WaitBits) | waited;
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Require(Current >= 0 && Current < _stateCount);

        private static Transition ReadTransition(Value transition, string[] states, NodeContext context)
        {
            string from = transition["from"].Text;
            string trigger = transition["on"].Text;
            return new Transition(
                from.Length == 0 ? null : Malformed.IndexOf(from, states),
                Malformed.IndexOf(transition["to"].Text, states),
                transition["after"].Number,
                trigger.Length == 0 ? null : context.Circuit.InputAt(new Endpoint(context.Id, trigger)));
        }

        private sealed record Transition(int? From, int To, long After, WiredInput? Trigger);
    }
}
