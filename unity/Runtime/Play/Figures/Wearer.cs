using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Something that a skin can react to.</summary>
    public enum WearerEvent
    {
        /// <summary>The wearer leaves the ground.</summary>
        Jump,

        /// <summary>The wearer lands.</summary>
        Land,

        /// <summary>The wearer strikes or fires.</summary>
        Attack,

        /// <summary>The wearer kills.</summary>
        Kill,
    }

    /// <summary>The fighter who wears a skin. The game says here what they do, and the skin's frames follow.</summary>
    /// <remarks>
    /// Until the first <c>Move</c> or <see cref="Trigger"/>, the wearer plays the rig's own loop with its events, which suits a shop.
    /// After a <c>Move</c>, frames are in the game's own coordinates. The last 512 ticks of moves and the last 4 of each event are
    /// remembered. Nothing here allocates.
    /// </remarks>
    public sealed class Wearer
    {
        internal static readonly string[] EventNames = { "jump", "land", "attack", "kill" };

        // A runner's feet leave the ground by up to this much, which does not count as being airborne.
        private const long StrideLift = 100;

        private readonly Rig _rig;
        private readonly bool _weaponShoots;
        private readonly bool _inputsMoveThings;
        private readonly Dictionary<string, Input> _inputs;
        private readonly Occurrences[] _reportedEvents = Array.ConvertAll(EventNames, _ => Occurrences.Reported());
        private bool _isSteered;

        internal Wearer(Rig rig, bool canMove, bool weaponShoots, bool inputsMoveThings)
        {
            _rig = rig;
            _weaponShoots = weaponShoots;
            _inputsMoveThings = inputsMoveThings;
            _inputs = rig.WearerInputs.ToDictionary(input => input.Key, input => new Input(_ => input.Value));
            _inputs["speed"] = new Input(_ => Clip.Speed);
            _inputs["airborne"] = new Input(tick => Clip.LiftAt(Fixed.FloorMod(tick, Clip.Length) * Shares.Whole) > StrideLift ? 1 : 0);
            Path = canMove ? new WearerPath(rig.Joints.Length) : null;
            Doing = rig.Activities.GetValueOrDefault("idle") ?? throw Malformed.Because("the rig's wearer cannot be idle");
        }

        /// <summary>What the wearer is doing: <c>idle</c> at first, or <c>running</c>, <c>jumping</c> or <c>attacking</c>.</summary>
        /// <exception cref="ArgumentException">The profile's rig has no such activity.</exception>
        public string Activity
        {
            get => Doing.Name;
            set => Doing = _rig.Activities.GetValueOrDefault(value) ?? throw Unknown("activity", value, _rig.Activities.Keys);
        }

        internal Activity Doing { get; private set; }

        internal long Loop => _rig.WearerLoop;

        internal WearerPath? Path { get; }

        /// <summary>Goes up whenever a place that has been worked out may have become wrong.</summary>
        internal long Revision { get; private set; }

        private KeyedSource Clip => Doing.Clip(_weaponShoots);

        /// <summary>Says where the wearer is from a tick on. That undoes any later moves and events, as a rollback needs.</summary>
        /// <param name="tick">The tick that <see cref="Figure.Read"/> will be given.</param>
        /// <param name="feet">The point under the hips that is level with the figure's lowest point.</param>
        /// <param name="facing">Negative for left, and otherwise right.</param>
        /// <param name="angles">The game's own pose, as an angle for each of the rig's joints. With none, the activity's clip plays.</param>
        /// <exception cref="ArgumentException">There are angles, but not one for each joint.</exception>
        public void Move(long tick, Point feet, int facing, ReadOnlyItems<long> angles = default)
        {
            if (angles.Count > 0 && angles.Count != _rig.Joints.Length)
            {
                throw new ArgumentException($"Expected {_rig.Joints.Length} angles, one for each joint of the rig.", nameof(angles));
            }

            _isSteered = true;
            tick = Figure.InRange(tick);
            bool changesThePast = Path!.Add(tick, new Place(feet, 0, facing < 0 ? -1 : 1), angles);
            foreach (Occurrences reports in _reportedEvents)
            {
                changesThePast |= reports.ForgetAfter(tick);
            }

            if (changesThePast)
            {
                Revision++;
            }
        }

        /// <summary>Puts the wearer where an actor of a taunt or a film is, and in its pose, so that the actor wears this skin.</summary>
        /// <param name="tick">The tick that <see cref="Figure.Read"/> will be given.</param>
        /// <param name="origin">Where the origin of the actor's stage is.</param>
        /// <param name="facing">Negative if that stage is mirrored.</param>
        /// <param name="body">The actor's body. Cuts and stretches are not copied.</param>
        public void Follow(long tick, Point origin, int facing, FigureBody body)
        {
            int mirror = facing < 0 ? -1 : 1;
            Move(tick, origin + new Point(mirror * body.HipsX, body.Lift), mirror * body.Facing, body.Angles);
        }

        /// <summary>Says that something happens at a tick.</summary>
        public void Trigger(long tick, WearerEvent wearerEvent)
        {
            _isSteered = true;
            _reportedEvents[(int)wearerEvent].Report(Figure.InRange(tick));
            Revision++;
        }

        /// <summary>Sets an input of the skin's formulas, in stored units: <c>health</c>, <c>streak</c>, <c>speed</c> or <c>airborne</c>.</summary>
        /// <remarks>Until they are set, the last two follow the activity's clip.</remarks>
        /// <exception cref="ArgumentException">The profile's wearer has no such input.</exception>
        public void Set(string input, long value)
        {
            Input known = _inputs.GetValueOrDefault(input) ?? throw Unknown("input", input, _inputs.Keys);
            if (_inputsMoveThings && known.Given != value)
            {
                Revision++;
            }

            known.Given = value;
        }

        internal Occurrences TimesOf(WearerEvent wearerEvent) => _isSteered ? _reportedEvents[(int)wearerEvent] : Doing.TimesOf(wearerEvent);

        internal InputReader? FindReader(string input) => _inputs.TryGetValue(input, out Input? known) ? known.Read : null;

        private static ArgumentException Unknown(string what, string name, IEnumerable<string> known) =>
            new($"The wearer has no {what} \"{name}\". Use one of: {string.Join(", ", known)}.");

        private sealed class Input
        {
            private readonly InputReader _readUsual;

            public Input(InputReader readUsual) => _readUsual = readUsual;

            public long? Given { get; set; }

            public long Read(long tick) => Given ?? _readUsual(tick);
        }
    }
}
