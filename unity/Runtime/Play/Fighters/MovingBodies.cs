using System;

namespace Packhouse.Play
{
    /// <summary>Applies the last step of the map's bodies to a fighter: they carry it, lift it, push it aside, or crush it.</summary>
    internal sealed class MovingBodies
    {
        // Millimetres allowed for the rounding of turned shapes.
        private const int Rounding = 4;

        // The directions in which a fighter can be pushed, in order of preference.
        private static readonly Point[] WaysOut = { new(0, 1), new(-1, 0), new(1, 0), new(0, -1) };

        private readonly FighterSpec _spec;
        private readonly Surroundings _surroundings;
        private readonly Space _space;
        private readonly Space _wideSpace;

        public MovingBodies(FighterSpec spec, Surroundings surroundings, Space space)
        {
            _spec = spec;
            _surroundings = surroundings;
            _space = space;
            _wideSpace = new Space(spec, surroundings);
        }

        /// <summary>Carries and pushes a fighter. Returns the block that crushes it, if one leaves it no room.</summary>
        public MapBlock? Apply(FighterState state)
        {
            if (state.Mode == FighterMode.Ground && state.Support!.Static.Changes)
            {
                Ride(state, state.Support);
            }

            if (!_surroundings.HasChangingBodyNear(_spec.BoxAt(state.X, state.Y)))
            {
                return null;
            }

            if (state.IsInHatch)
            {
                return MovingSolidAt(state);
            }

            MapBlock? crusher = PushClear(state);
            if (crusher is null && state.Mode == FighterMode.Air && state.RiseSpeed <= 0 && !state.Holds(Buttons.Down))
            {
                LiftOnLedges(state);
            }

            return crusher;
        }

        /// <summary>Moves a fighter out of the solids that overlap it, by the shortest way. With none, returns the block that holds it.</summary>
        /// <remarks>It is moved no further than they have just moved, plus its own width, and never into another solid.</remarks>
        public MapBlock? PushClear(FighterState state)
        {
            _space.Gather(state.X, state.Y, 0, 0);
            ReusedList<Slab> pushers = _space.SolidsAt(state.X, state.Y);
            if (pushers.Count == 0)
            {
                return null;
            }

            long limit = 0;
            foreach (Slab pusher in pushers)
            {
                Point step = pusher.Block.LastStepAt(new Point(state.X, state.Y));
                limit = Math.Max(limit, 2 * _spec.HalfWidth + Fixed.Abs(step.X) + Fixed.Abs(step.Y));
            }

            _wideSpace.Gather(state.X, state.Y, limit, limit);
            Point? bestWay = null;
            long shortest = long.MaxValue;
            foreach (Point way in WaysOut)
            {
                if (LengthOut(state, way, pushers, limit) is long length && length < shortest)
                {
                    bestWay = way;
                    shortest = length;
                }
            }

            if (bestWay is not Point best)
            {
                return pushers[0].Block;
            }

            state.X += best.X * shortest;
            state.Y += best.Y * shortest;
            if (best.Y * shortest < 0 && state.RiseSpeed > 0)
            {
                state.LetGo();
            }

            return null;
        }

        private static bool HasSlabOf(ReusedList<Slab> slabs, MapBlock block)
        {
            foreach (Slab slab in slabs)
            {
                if (slab.Block == block)
                {
                    return true;
                }
            }

            return false;
        }

        /// <summary>Moves a fighter with the ground that it stands on, as far as other solids let it.</summary>
        private void Ride(FighterState state, MapBlock ground)
        {
            if (!ground.IsPresent)
            {
                state.LetGo();
                return;
            }

            Point step = ground.LastStepAt(new Point(state.X, state.Y));
            if (step == default)
            {
                return;
            }

            _space.Gather(state.X, state.Y, step.X, step.Y);
            _space.LeaveOut(ground);
            if (step.Y > 0)
            {
                _space.MoveUp(state, step.Y);
            }
            else if (step.Y < 0)
            {
                _space.MoveDown(state, -step.Y, withLedges: true, out _);
            }

            if (_space.IsFree(state.X, state.Y))
            {
                _space.MoveAcross(state, step.X, _spec.Step);
            }
        }

        /// <summary>Returns the length of the straight move that frees the fighter, if one crosses nothing but the pushers.</summary>
        private long? LengthOut(FighterState state, Point way, ReusedList<Slab> pushers, long limit)
        {
            long length = 0;
            while (length <= limit)
            {
                long x = state.X + way.X * length;
                long y = state.Y + way.Y * length;
                long depth = 0;
                foreach (Slab slab in _wideSpace.SolidsAt(x, y))
                {
                    if (!HasSlabOf(pushers, slab.Block))
                    {
                        return null;
                    }

                    depth = Math.Max(depth, DepthIn(slab, x, y, way));
                }

                if (depth == 0)
                {
                    return length;
                }

                length += Math.Min(depth, _spec.HalfWidth);
            }

            return null;
        }

        /// <summary>Returns how far a fighter must go in one direction to be clear of a slab that it overlaps. That is never 0.</summary>
        private long DepthIn(Slab slab, long x, long y, Point way)
        {
            if (way.Y != 0)
            {
                return way.Y > 0 ? _space.TopOf(slab, x) - y : y - _space.Under(slab, x);
            }

            long depth = _spec.HalfWidth + (way.X > 0 ? slab.X1 - x : x - slab.X0);

            // A slanted face may be cleared sooner, so look again after a short way.
            bool isSlanted = slab.Top0 != slab.Top1 || slab.Bottom0 != slab.Bottom1;
            return isSlanted ? Math.Min(depth, _spec.HalfWidth / 8 + 1) : depth;
        }

        /// <summary>Puts a falling fighter on a one-way platform that has just risen past its feet.</summary>
        private void LiftOnLedges(FighterState state)
        {
            foreach (Slab ledge in _space.Ledges)
            {
                if (ledge.Block.Static.Motion is null || !_space.IsOver(ledge, state.X))
                {
                    continue;
                }

                Point step = ledge.Block.LastStepAt(new Point(state.X, state.Y));
                long top = _space.TopOf(ledge, state.X);
                long risen = step.Y + Math.Abs(ledge.Uphill) * _spec.SlopeRise(step.X) + Rounding;
                if (top > state.Y && top - state.Y <= risen && _space.IsFree(state.X, top))
                {
                    state.Y = top;
                    state.ComeToRest(FighterMode.Ground, ledge.Block);
                    return;
                }
            }
        }

        /// <summary>Returns a moving solid that overlaps a fighter. Inside a hatch, there is no room to be pushed aside.</summary>
        private MapBlock? MovingSolidAt(FighterState state)
        {
            _space.Gather(state.X, state.Y, 0, 0);
            foreach (Slab slab in _space.SolidsAt(state.X, state.Y))
            {
                if (slab.Block.Static.Motion is not null)
                {
                    return slab.Block;
                }
            }

            return null;
        }
    }
}
