using System;

namespace Packhouse.Play
{
    /// <summary>Carries a fighter who has chosen to enter a portal, or to take hold of a zipline.</summary>
    internal sealed class Teleports
    {
        private readonly FighterSpec _spec;
        private readonly Space _space;

        public Teleports(FighterSpec spec, Space space)
        {
            _spec = spec;
            _space = space;
        }

        /// <summary>Goes through a portal, or takes hold of a zipline. Returns false if a portal's far end has no room.</summary>
        public bool TryEnter(FighterState state, MapBlock block, Teleport teleport)
        {
            if (teleport.Speed.Number != 0)
            {
                state.ComeToRest(FighterMode.Zipline, block);
                state.CableTravelled = NearestAlong(teleport, state.X, state.Y + _spec.Height) * Units.TicksPerSecond;
            }
            else if (TryArriveAt(state, teleport.To))
            {
                state.ComeToRest(FighterMode.Air, block);
            }
            else
            {
                return false;
            }

            teleport.Used.IsOn = true;
            return true;
        }

        /// <summary>Slides along a zipline for one tick. The fighter lets go at its end, or when a wall holds it back.</summary>
        public void Ride(FighterState state)
        {
            MapBlock block = state.Support!;
            Teleport cable = block.Effects.Teleport!;
            long length = LengthOf(cable) * Units.TicksPerSecond;
            state.CableTravelled = Math.Min(state.CableTravelled + cable.Speed.Number, length);
            Point hands = Geometry.Between(cable.From, cable.To, state.CableTravelled, length);

            // It hangs by its hands, but eases into that, and the ground can hold it higher.
            long fastest = 2 * cable.Speed.Number / Units.TicksPerSecond + 1;
            long dx = Fixed.Clamp(hands.X - state.X, -fastest, fastest);
            long dy = Fixed.Clamp(hands.Y - _spec.Height - state.Y, -fastest, fastest);
            _space.Gather(state.X, state.Y, dx, dy);
            if (dy > 0)
            {
                _space.MoveUp(state, dy);
            }
            else
            {
                _space.MoveDown(state, -dy, withLedges: false, out _);
            }

            _space.MoveAcross(state, dx, _spec.Step);
            Box withinReach = _spec.BoxAt(state.X, state.Y).Grown(_spec.HalfWidth);
            if (state.CableTravelled == length || !withinReach.Contains(hands.X, hands.Y))
            {
                state.LetGo();
                state.Support = block;
            }
        }

        private static long LengthOf(Teleport cable) => Math.Max(Point.Distance(cable.From, cable.To), 1);

        /// <summary>Returns how far along a cable the point is that is nearest to a fighter's hands.</summary>
        private static long NearestAlong(Teleport cable, long handsX, long handsY)
        {
            long length = LengthOf(cable);
            Point span = cable.To - cable.From;
            long along = Fixed.Abs(span.X) >= Fixed.Abs(span.Y)
                ? Fixed.FloorDiv((handsX - cable.From.X) * length, span.X == 0 ? 1 : span.X)
                : Fixed.FloorDiv((handsY - cable.From.Y) * length, span.Y);
            return Fixed.Clamp(along, 0, length);
        }

        /// <summary>Puts the fighter at a portal's far end, or a step above it if that is in the ground.</summary>
        private bool TryArriveAt(FighterState state, Point end)
        {
            _space.Gather(end.X, end.Y, 0, 0);
            long feet = _space.IsFree(end.X, end.Y) ? end.Y : end.Y + _spec.Step;
            if (!_space.IsFree(end.X, feet))
            {
                return false;
            }

            state.X = end.X;
            state.Y = feet;
            return true;
        }
    }
}
