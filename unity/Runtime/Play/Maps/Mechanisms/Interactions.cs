using System;

namespace Packhouse.Play
{
    /// <summary>Takes a body away while its block is on.</summary>
    internal sealed class Vanish : Mechanism
    {
        public Vanish(MechanismContext context)
            : base(context)
        {
        }

        public override void Start() => Step();

        public override void Step() => Status.IsPresent = !Status.IsOn;
    }

    /// <summary>Breaks a block after blows, a footstep or a pulse, and brings it back if it respawns.</summary>
    internal sealed class Break : Mechanism
    {
        private readonly Slot _health;
        private readonly Slot _crumblesAfter;
        private readonly Slot _respawn;
        private readonly Slot _warn;
        private readonly Signal _break;
        private readonly Signal _broken;
        private readonly Signal _broke;
        private bool _isBroken;
        private long _damage;

        // Counts from the first footstep while it is whole, and from the break while it is broken.
        private long _clock;

        // How long it has warned since a pulse.
        private long _warned;

        public Break(MechanismContext context)
            : base(context)
        {
            _health = context.Slots["health"];
            _crumblesAfter = context.Slots["after"];
            _respawn = context.Slots["respawn"];
            _warn = context.Slots["warn"];
            _break = Input("break");
            _broken = Output("broken");
            _broke = Output("broke");
        }

        public bool FeelsBlows => _health.IsSet;

        public override void Step()
        {
            bool wasBroken = _isBroken;
            if (_isBroken)
            {
                _clock++;
                _isBroken = !_respawn.IsSet || _clock < _respawn.Number;
            }
            else
            {
                TakeWear();
            }

            if (_isBroken != wasBroken)
            {
                _damage = 0;
                _clock = 0;
                _warned = 0;
            }

            Status.IsPresent &= !_isBroken;
            Status.IsWarning = !_isBroken && (_clock > 0 || _warned > 0);
            _broken.IsOn = _isBroken;
            _broke.IsOn = _isBroken && !wasBroken;
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _isBroken);
            codec.Sync(ref _damage);
            codec.Sync(ref _clock);
            codec.Sync(ref _warned);
        }

        /// <summary>Counts this tick's blows, footsteps and pulse, and breaks if they are enough.</summary>
        private void TakeWear()
        {
            _damage += Status.Damage;
            if (_crumblesAfter.IsSet && (_clock > 0 || Status.Touches > 0))
            {
                _clock++;
            }

            if (_warned > 0 || _break.IsOn)
            {
                _warned++;
            }

            bool isSmashed = _health.IsSet && _damage >= _health.Number;
            bool hasCrumbled = _crumblesAfter.IsSet && _clock > _crumblesAfter.Number;
            _isBroken = isSmashed || hasCrumbled || _warned > _warn.Number;
        }
    }

    /// <summary>Holds a hazard's pulse for the tick on which a fighter raises it.</summary>
    internal sealed class Hazard : Mechanism
    {
        public Hazard(MechanismContext context)
            : base(context)
        {
            Damage = context.Slots["damage"];
            Hit = Output("hit");
        }

        /// <summary>The health that it takes in a second. With none, it kills at once.</summary>
        public Slot Damage { get; }

        public Signal Hit { get; }

        public override void Step() => Hit.IsOn = false;
    }

    /// <summary>Holds a bumper's pulse for the tick on which a fighter raises it.</summary>
    internal sealed class Launch : Mechanism
    {
        public Launch(MechanismContext context)
            : base(context)
        {
            Height = context.Slots["height"];
            PushX = context.Slots["pushX"];
            Used = Output("used");
        }

        public Slot Height { get; }

        public Slot PushX { get; }

        public Signal Used { get; }

        public override void Step() => Used.IsOn = false;
    }

    /// <summary>Keeps a portal or zipline off for its cooldown after each use.</summary>
    internal sealed class Teleport : Mechanism
    {
        private readonly Slot _cooldown;
        private long _cooldownLeft;

        public Teleport(MechanismContext context)
            : base(context)
        {
            Value start = context.Block.Block.Slots("shape")["start"];
            From = start.IsNone ? context.Block.Static.Shape.Bounds.Middle : start.Point;
            To = context.Slots["to"].Value.Point;
            Speed = context.Slots["speed"];
            Used = Output("used");
            _cooldown = context.Slots["cooldown"];
        }

        /// <summary>Where a zipline begins.</summary>
        public Point From { get; }

        public Point To { get; }

        /// <summary>A zipline's speed. A portal has none.</summary>
        public Slot Speed { get; }

        public Signal Used { get; }

        public override void Step()
        {
            if (Used.IsOn)
            {
                _cooldownLeft = _cooldown.Number;
            }
            else if (_cooldownLeft > 0)
            {
                _cooldownLeft--;
            }

            Used.IsOn = false;
            Status.IsOn = Status.IsPowered && _cooldownLeft == 0;
        }

        protected override void SyncOwnState(StateCodec codec) => codec.Sync(ref _cooldownLeft);
    }

    /// <summary>Runs a zone, plate or switch: turns on when fighters touch or press it.</summary>
    internal sealed class Sensor : Mechanism
    {
        private readonly Mode _mode;
        private readonly Slot _needs;
        private readonly Slot _hold;
        private readonly Signal _on;
        private readonly Signal _began;
        private readonly Signal _ended;
        private readonly Signal _count;
        private bool _isOn;
        private long _holdLeft;

        public Sensor(MechanismContext context)
            : base(context)
        {
            _mode = (Mode)Malformed.IndexOf(context.Slots["mode"].Value.Text, "presence", "toggle", "button", "once");
            _needs = context.Slots["needs"];
            _hold = context.Slots["hold"];
            _on = Output("on");
            _began = Output("began");
            _ended = Output("ended");
            _count = Output("count");
            _isOn = context.Slots["startsOn"].Value.Flag;
            _holdLeft = _isOn ? _hold.Number : 0;
            _on.IsOn = Status.IsOn = _isOn;
        }

        private enum Mode
        {
            Presence,
            Toggle,
            Button,
            Once,
        }

        /// <summary>Whether it is pressed by hand, and not by being touched.</summary>
        public bool IsSwitch => _mode != Mode.Presence;

        public override void Step()
        {
            bool wasOn = _isOn;
            _isOn = _mode switch
            {
                Mode.Toggle => wasOn != Status.IsPressed,
                Mode.Once => wasOn || Status.IsPressed,
                Mode.Button => Hold(Status.IsPressed),
                _ => Hold(Status.Touches >= _needs.Number),
            };
            _on.IsOn = Status.IsOn = _isOn;
            _began.IsOn = _isOn && !wasOn;
            _ended.IsOn = wasOn && !_isOn;
            _count.Value = Status.Touches;
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _isOn);
            codec.Sync(ref _holdLeft);
        }

        /// <summary>Returns whether it is on: while it is worked, and for its <c>hold</c> afterwards.</summary>
        private bool Hold(bool isWorked)
        {
            bool isOn = isWorked || _holdLeft > 0;
            _holdLeft = isWorked ? _hold.Number : Math.Max(_holdLeft - 1, 0);
            return isOn;
        }
    }

    /// <summary>Runs a spawner: offers an item, and another some time after a fighter takes it.</summary>
    internal sealed class Supply : Mechanism
    {
        private readonly string[] _items;
        private readonly Slot _every;
        private readonly Signal _ready;
        private readonly Signal _taken;
        private RandomStream _stream;
        private long _waitLeft;
        private long _offered = StateWriter.NoIndex;

        public Supply(MechanismContext context)
            : base(context)
        {
            _items = Array.ConvertAll(context.Slots["items"].Value.Items, item => item.Text);
            Malformed.Unless(_items.Length > 0, "a spawner has no items");
            _every = context.Slots["every"];
            _ready = Output("ready");
            _taken = Output("taken");
            _stream = context.OpenStream();
            _waitLeft = context.Slots["first"].Number;
        }

        /// <summary>The item on offer, if there is one.</summary>
        public string? Item => _offered == StateWriter.NoIndex ? null : _items[_offered];

        public override void Step()
        {
            _taken.IsOn = Item is not null && Status.Touches > 0;
            if (_taken.IsOn)
            {
                _offered = StateWriter.NoIndex;
                _waitLeft = _every.Number;
            }
            else if (Item is null && Status.IsOn && --_waitLeft <= 0)
            {
                // A list may name an item twice, to make it likelier. The state has its first place.
                _offered = Array.IndexOf(_items, _items[_stream.Below(_items.Length)]);
            }

            _ready.IsOn = Item is not null;
        }

        protected override void SyncOwnState(StateCodec codec)
        {
            codec.Sync(ref _waitLeft);
            codec.Sync(ref _offered, StateWriter.NoIndex, _items.Length - 1);
            codec.Sync(ref _stream);
        }
    }
}
