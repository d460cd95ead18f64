using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Runs or stops a block. Whichever came last, a change of its wire or a pulse, wins.</summary>
    internal sealed class Power : Mechanism
    {
        private readonly bool _startsOn;
        private readonly Signal _on;
        private readonly Signal _flip;
        private long? _lastWire;

        public Power(MechanismContext context)
            : base(context)
        {
            _startsOn = context.Slots["startsOn"].Value.Flag;
            _on = Input("on");
            _flip = Input("flip");
        }

        public override void Start()
        {
            _lastWire = _on.IsDriven ? _on.Value : null;
            Status.IsPowered = _on.IsDriven ? _on.IsOn : _startsOn;
            Status.IsOn = Status.IsPowered;
        }

        public override void Step()
        {
            if (_on.IsDriven && _on.Value != _lastWire)
            {
                Status.IsPowered = _on.IsOn;
                _lastWire = _on.Value;
            }

            Status.IsPowered ^= _flip.IsOn;
            Status.IsOn = Status.IsPowered;
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _lastWire);
            if (codec.IsReading)
            {
                _on.IsDriven = _lastWire is not null;
            }
        }
    }

    /// <summary>A mechanism that rests, warns and is on. The warning is a stage of its own, so that nothing can cut it short.</summary>
    internal abstract class StagedMechanism : Mechanism
    {
        private readonly Slot _warn;
        private readonly Signal _active;
        private readonly Signal _warning;

        protected StagedMechanism(MechanismContext context)
            : base(context)
        {
            _warn = context.Slots["warn"];
            _active = Output("active");
            _warning = Output("warning");
        }

        protected enum Stages
        {
            Rest,
            Warn,
            On,
        }

        protected Stages Stage { get; set; }

        protected long Elapsed { get; set; }

        protected long WarningTicks => _warn.Number;

        protected void Enter(Stages stage)
        {
            Stage = stage;
            Elapsed = 0;
        }

        /// <summary>Ends a warning whose time is up, and shows the stage that is reached.</summary>
        protected void ShowStage()
        {
            if (Stage == Stages.Warn && Elapsed >= WarningTicks)
            {
                Enter(Stages.On);
            }

            _active.IsOn = Status.IsOn = Stage == Stages.On;
            _warning.IsOn = Status.IsWarning = Stage == Stages.Warn;
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            Stage = (Stages)codec.Synced((long)Stage, (long)Stages.Rest, (long)Stages.On);
            Elapsed = codec.Synced(Elapsed, -1, StateCodec.MaxCount);
        }
    }

    /// <summary>Takes a powered block through rest, warning and on, over and over.</summary>
    internal sealed class Cycle : StagedMechanism
    {
        private readonly Slot _on;
        private readonly Slot _off;
        private readonly Slot _delay;
        private readonly bool _isSteady;
        private long _delayLeft;

        public Cycle(MechanismContext context)
            : base(context)
        {
            _on = context.Slots["on"];
            _off = context.Slots["off"];
            _delay = context.Slots["delay"];
            _isSteady = _on.Number == 0 && _off.Number == 0 && _delay.Number == 0 && !context.Block.Block.Has("drop");
        }

        public override void Start()
        {
            Reset();
            if (Status.IsPowered && _isSteady)
            {
                Stage = Stages.On;
            }

            MoveThroughStages();
        }

        public override void Step()
        {
            if (Status.IsPowered)
            {
                Elapsed++;
            }
            else
            {
                Reset();
            }

            MoveThroughStages();
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            base.SyncOwnState(codec);
            codec.Sync(ref _delayLeft);
        }

        private void Reset()
        {
            Enter(Stages.Rest);
            _delayLeft = _delay.Number;
            if (!Status.IsPowered)
            {
                // One short of zero, so that a stage lasts as long after a pause as at the start.
                Elapsed = -1;
            }
        }

        private void MoveThroughStages()
        {
            bool isTimeUp = _on.Number != 0 && Elapsed >= _on.Number;
            if (Stage == Stages.On && (Status.IsSpent || isTimeUp))
            {
                Enter(Stages.Rest);
            }

            if (Stage == Stages.Rest && Elapsed >= _delayLeft + Math.Max(_off.Number - WarningTicks, 0))
            {
                Enter(Stages.Warn);
                _delayLeft = 0;
            }

            Status.IsSpent = false;
            ShowStage();
        }
    }

    /// <summary>Runs an event: at its time or on a pulse, and by chance, it warns and then lasts a while.</summary>
    internal sealed class Occasion : StagedMechanism
    {
        private readonly Slot _every;
        private readonly Slot _lasts;
        private readonly Slot _chance;
        private readonly Signal _trigger;
        private readonly Signal _started;
        private readonly Signal _ended;
        private RandomStream _stream;
        private long? _ticksUntilDue;

        public Occasion(MechanismContext context)
            : base(context)
        {
            _every = context.Slots["every"];
            _lasts = context.Slots["lasts"];
            _chance = context.Slots["chance"];
            _trigger = Input("trigger");
            _started = Output("started");
            _ended = Output("ended");
            _stream = context.OpenStream();
            _ticksUntilDue = context.Slots["at"].Optional ?? _every.Optional;
            MoveThroughStages();
        }

        public override void Step()
        {
            Elapsed++;
            _ticksUntilDue--;
            MoveThroughStages();
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            base.SyncOwnState(codec);
            codec.Sync(ref _ticksUntilDue);
            codec.Sync(ref _stream);
        }

        private void MoveThroughStages()
        {
            bool wasOn = Stage == Stages.On;
            bool isDue = _ticksUntilDue == 0;
            if (isDue)
            {
                _ticksUntilDue = _every.Optional;
            }

            if (Stage == Stages.On && Elapsed >= _lasts.Number)
            {
                Stage = Stages.Rest;
            }

            if (Stage == Stages.Rest && (isDue || _trigger.IsOn) && _stream.Chance(_chance.Number))
            {
                Enter(Stages.Warn);
            }

            ShowStage();
            _started.IsOn = Status.IsOn && !wasOn;
            _ended.IsOn = wasOn && !Status.IsOn;
        }
    }

    /// <summary>Runs a timeline: fires each cue as its clock passes it.</summary>
    internal sealed class Schedule : Mechanism
    {
        private readonly Dictionary<string, Signal> _outputByCueName = new();
        private readonly Cue[] _cues;
        private readonly Slot _repeat;
        private readonly Signal _restart;
        private long _clock;
        private long? _phase;

        public Schedule(MechanismContext context)
            : base(context)
        {
            _cues = context.Slots["cues"].Value.Items.Select(ReadCue).ToArray();
            _repeat = context.Slots["repeat"];
            _restart = Input("restart");
        }

        /// <summary>The match's new phase, on the tick at which a cue sets one.</summary>
        public long? Phase => _phase;

        /// <summary>Returns the output of the cues that have a name, or null if none has.</summary>
        public Signal? FindCue(string name) => _outputByCueName.GetValueOrDefault(name);

        public override void Start() => FireCues();

        public override void Step()
        {
            if (_restart.IsOn)
            {
                _clock = 0;
            }
            else if (Status.IsOn && ++_clock == _repeat.Number)
            {
                _clock = 0;
            }

            FireCues();
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _clock, 0);
            codec.Sync(ref _phase, int.MaxValue);
            foreach (Cue cue in _cues)
            {
                cue.Output.Sync(codec);
            }
        }

        private Cue ReadCue(Value cue)
        {
            _outputByCueName.TryAdd(cue["name"].Text, new Signal());
            long? phase = cue["phase"].IsNone ? null : cue["phase"].Number;
            return new Cue(cue["at"].Number, cue["for"].Number, phase, _outputByCueName[cue["name"].Text]);
        }

        private void FireCues()
        {
            _phase = null;
            foreach (Cue cue in _cues)
            {
                cue.Output.IsOn = false;
            }

            foreach (Cue cue in _cues)
            {
                long sinceCue = _clock - cue.At;
                if (sinceCue == 0 && Status.IsOn)
                {
                    cue.Output.IsOn = true;
                    _phase = cue.Phase ?? _phase;
                }
                else if (sinceCue > 0 && sinceCue < cue.Lasts)
                {
                    cue.Output.IsOn = true;
                }
            }
        }

        private sealed record Cue(long At, long Lasts, long? Phase, Signal Output);
    }

    /// <summary>Marks the map's intended ending, which begins at its time or on its wire and then lasts for good.</summary>
    internal sealed class Ending : Mechanism
    {
        private readonly Signal _begin;
        private readonly Signal _begun;
        private long? _ticksUntilDue;
        private bool _hasBegun;

        public Ending(MechanismContext context)
            : base(context)
        {
            _begin = Input("begin");
            _begun = Output("begun");
            _ticksUntilDue = context.Slots["at"].Optional;
        }

        public override void Start() => BeginIfDue();

        public override void Step()
        {
            if (_ticksUntilDue != 0)
            {
                _ticksUntilDue--;
            }

            BeginIfDue();
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _hasBegun);
            codec.Sync(ref _ticksUntilDue);
        }

        private void BeginIfDue()
        {
            if (_ticksUntilDue == 0 || _begin.IsOn)
            {
                _hasBegun = true;
                _ticksUntilDue = null;
            }

            _begun.IsOn = _hasBegun;
        }
    }
}
