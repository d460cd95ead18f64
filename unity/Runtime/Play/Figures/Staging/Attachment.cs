using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Places a weapon, a prop or art. As an anchor, it stands for its own tip, such as a gun's muzzle.</summary>
    internal sealed class Attachment : IAnchor
    {
        private readonly Window _window;
        private readonly Value _scale;
        private readonly Value _angle;
        private readonly Track? _moves;
        private readonly Track? _spins;
        private readonly Point _tip;
        private readonly PropLook _look;

        // The ticks for which it is being placed right now. Attachments that are on each other in a ring come back to one.
        private readonly List<long> _ticksInProgress = new();
        private IAnchor _anchor = new NoAnchor();
        private Toss[] _tosses = Array.Empty<Toss>();
        private Actor? _holder;

        public Attachment(TimedBehaviour behaviour, Rig rig, Finish finish)
        {
            Model model = rig.Model(behaviour["model"].Text);
            AnchorSlots = behaviour.Anchor;
            _window = behaviour.Window;
            _scale = behaviour["scale"];
            _angle = behaviour["angle"];
            _moves = behaviour["moves"].TrackOrNull();
            _spins = behaviour["spins"].TrackOrNull();
            _tip = behaviour["tip"].IsNone ? model.Tip : behaviour["tip"].Point;
            _look = new PropLook(behaviour, model, finish);
        }

        public string Id => _look.Block.Id;

        public Value AnchorSlots { get; }

        /// <summary>Finds what it is on. That waits until every attachment exists, since it may be on any of them.</summary>
        public void Connect(Stage stage)
        {
            if (stage.LowestSupportOf(this) is not Attachment support)
            {
                return;
            }

            _anchor = stage.Anchor(AnchorSlots);
            _holder = stage.HolderOf(support.AnchorSlots);
            _tosses = stage.Behaviours["flight"]
                .Where(flight => flight["prop"].Text == Id && flight.Window.End is not (null or 0))
                .OrderBy(flight => flight.Window.Start)
                .Select(flight => new Toss(flight, flight["catch"].IsNone ? null : stage.AnchorOnJoint(AnchorSlots, flight["catch"])))
                .ToArray();
            _ticksInProgress.Capacity = 1 + 2 * stage.Behaviours["flight"].Count();
        }

        /// <summary>Adds a prop for each place that its anchor stands for, if it can be seen.</summary>
        public void AddTo(FigureFrame frame, Actor[] backToFront, long tick)
        {
            long strength = _window.Strength(tick);
            if (strength == 0)
            {
                return;
            }

            _look.Finish.Update(tick);
            for (int index = 0; TryPlaceProp(tick, index, out Place place); index++)
            {
                frame.PropList.Add(new FigureProp(_look)
                {
                    Holder = IndexOfHolder(backToFront),
                    Place = place,
                    Scale = _scale.At(tick),
                    Tip = TipOf(place, tick).Point,
                    Opacity = Shares.ScaleBy(strength, _look.Finish.Opacity),
                });
            }
        }

        public bool TryPlace(long tick, int index, out Place place)
        {
            if (!TryPlaceProp(tick, index, out place))
            {
                return false;
            }

            place = TipOf(place, tick);
            return true;
        }

        private Place TipOf(Place place, long tick) => place.OffsetBy(Shares.ScaleBy(_tip, _scale.At(tick)));

        private int IndexOfHolder(Actor[] actors)
        {
            int index = actors.Length - 1;
            while (index >= 0 && actors[index] != _holder)
            {
                index--;
            }

            return index;
        }

        /// <summary>Gives the place of one of its props, moved and turned by its own keys.</summary>
        private bool TryPlaceProp(long tick, int index, out Place place)
        {
            if (_ticksInProgress.Contains(tick))
            {
                place = default;
                return false;
            }

            _ticksInProgress.Add(tick);
            bool exists = TryHoldOrToss(tick, index, out place);
            _ticksInProgress.RemoveAt(_ticksInProgress.Count - 1);

            long elapsed = tick - _window.Start;
            if (_moves is not null)
            {
                place = place.OffsetBy(_moves.Locate(elapsed).Point);
            }

            long spin = _spins?.Locate(elapsed).NumberAt(tick) ?? 0;
            place = place.WithAngle(place.Angle + _angle.At(tick) + spin);
            return exists;
        }

        /// <summary>Gives where it is: in the air while it is tossed, and otherwise at its anchor.</summary>
        private bool TryHoldOrToss(long tick, int index, out Place place)
        {
            foreach (Toss toss in _tosses)
            {
                if (!toss.Window.IsOpen(tick))
                {
                    continue;
                }

                if (!AnchorAt(toss.Start).TryPlace(toss.Start, index, out Place start)
                    || !AnchorAt(toss.End).TryPlace(toss.End, index, out Place end))
                {
                    place = default;
                    return false;
                }

                place = toss.PlaceOnArc(start, end, tick);
                return true;
            }

            return AnchorAt(tick).TryPlace(tick, index, out place);
        }

        /// <summary>Returns its anchor at a tick. It moves to each joint that catches it.</summary>
        private IAnchor AnchorAt(long tick)
        {
            IAnchor anchor = _anchor;
            foreach (Toss toss in _tosses)
            {
                if (toss.End <= tick && toss.Catcher is not null)
                {
                    anchor = toss.Catcher;
                }
            }

            return anchor;
        }

        private sealed class Toss
        {
            private readonly long _height;
            private readonly long _spin;

            public Toss(TimedBehaviour flight, IAnchor? catcher)
            {
                Window = flight.Window;
                End = Window.End.GetValueOrDefault();
                Catcher = catcher;
                _height = flight["height"].Fallback;
                _spin = flight["spin"].Fallback;
            }

            public Window Window { get; }

            public long Start => Window.Start;

            public long End { get; }

            public IAnchor? Catcher { get; }

            /// <summary>Returns where the prop is in the air. It spins about as far as it is told, and lands at the end's angle.</summary>
            public Place PlaceOnArc(Place start, Place end, long tick)
            {
                long progress = Window.Progress(tick);
                long height = Shares.ScaleBy(4 * _height, Shares.ScaleBy(progress, Shares.Whole - progress));
                Point point = Shares.Between(start.Point, end.Point, progress) + new Point(0, height);
                long wholeTurn = _spin + Angles.Wrap(end.Angle - start.Angle - _spin);
                return new Place(point, start.Angle + Shares.ScaleBy(wholeTurn, progress), start.Facing);
            }
        }
    }
}
