using System;

namespace Packhouse.Play
{
    /// <summary>Moves a fighter who is on the ground or in the air.</summary>
    internal sealed class Running
    {
        // A fighter can still jump for this many ticks after it runs off an edge.
        private const int LateJumpTicks = 5;

        // From millimetres a second to fine units a tick.
        private const long FineSpeed = FighterState.FinePerMillimetre / Units.TicksPerSecond;

        private readonly FighterSpec _spec;
        private readonly Space _space;
        private readonly long _ceiling;

        public Running(FighterSpec spec, Space space, Box frame)
        {
            _spec = spec;
            _space = space;

            // The top of the frame is a ceiling, so that no jump or bumper kills.
            _ceiling = frame.Y1 - 1;
        }

        /// <summary>Runs along the ground for one tick, and keeps to it over kerbs and down slopes.</summary>
        public void Run(FighterState state, in Forces forces)
        {
            MapBlock ground = state.Support!;
            long change = state.Horizontal * _spec.RunSpeed - state.RunSpeed;
            if (ground.Effects.IsIce)
            {
                long grip = _spec.IceGrip / Units.TicksPerSecond;
                change = Fixed.Clamp(change, -grip, grip);
            }

            state.RunSpeed += change;
            long dx = state.DistanceAcross(state.RunSpeed + forces.PushX + ground.BeltSpeed);
            _space.Gather(state.X, state.Y, dx, 0);
            if (!_space.MoveAcross(state, dx, _spec.Step))
            {
                state.RunSpeed = 0;
            }

            if (TryFindGroundUnderfoot(state, dx, out Floor floor))
            {
                Land(state, floor, forces);
                return;
            }

            state.LetGo();
            state.TicksPastEdge = state.Holds(Buttons.Down) ? 0 : 1;
        }

        /// <summary>Rises or falls for one tick, and then steers. A fighter steers in the air as fast as it runs.</summary>
        public void Fly(FighterState state, in Forces forces)
        {
            state.Support = null;
            CutJumpShort(state, forces);
            long dy = DistanceUp(state, forces);
            state.RunSpeed = (state.Sliding != 0 ? state.Sliding : state.Horizontal) * _spec.RunSpeed;
            state.Sliding = 0;
            long dx = state.DistanceAcross(state.RunSpeed + state.Drift + forces.PushX);
            _space.Gather(state.X, state.Y, dx, dy);

            if (dy > 0)
            {
                long room = Math.Max(_ceiling - state.Y, 0);
                if (!_space.MoveUp(state, Math.Min(dy, room)) || dy > room)
                {
                    state.LetGo();
                }
            }
            else if (_space.MoveDown(state, -dy, !state.Holds(Buttons.Down), out Floor floor) && state.RiseSpeed <= 0)
            {
                Land(state, floor, forces);
            }

            if (state.Support is null)
            {
                SteerInTheAir(state, dx);
            }
        }

        /// <summary>Starts a jump. A late one, from past an edge, joins the arc that a jump from the edge would be on.</summary>
        public void Jump(FighterState state, in Forces forces)
        {
            long lateTicks = state.TicksPastEdge;
            long gravity = Gravity(forces);
            state.TakeOff(_spec.JumpHeight * Units.PlainOne / forces.Gravity, gravity);
            state.RiseSpeed -= 2 * gravity * lateTicks;
            state.JumpedFrom = state.Y;
            state.JumpWanted = 0;
        }

        /// <summary>Puts the fighter on a floor. It stands there, slides if that is too steep, or is thrown by a bumper.</summary>
        public void Land(FighterState state, in Floor floor, in Forces forces)
        {
            state.Y = floor.Y;
            int downhill = _space.Downhill(floor.Slab, state.X);
            if (downhill != 0 && _space.IsFree(state.X + downhill, state.Y))
            {
                long riseSpeed = Math.Min(state.RiseSpeed, 0);
                state.LetGo();
                state.RiseSpeed = riseSpeed;
                state.Sliding = downhill;
                return;
            }

            MapBlock block = floor.Slab.Block;
            block.Touch(state.X);
            state.ComeToRest(FighterMode.Ground, block);
            if (block.Effects.Launch is Launch launch && block.IsOn)
            {
                state.TakeOff(launch.Height.Number * Units.PlainOne / forces.Gravity, Gravity(forces));
                state.Drift = launch.PushX.Number;
                state.Support = block;
                launch.Used.IsOn = true;
            }
        }

        private void SteerInTheAir(FighterState state, long dx)
        {
            long yBefore = state.Y;
            _space.MoveAcross(state, dx, kerb: 0);
            if (state.RiseSpeed <= 0 && state.Y == yBefore && !state.Holds(Buttons.Down))
            {
                CatchSlopingLedge(state, dx);
            }

            if (state.TicksPastEdge != 0)
            {
                state.TicksPastEdge = (state.TicksPastEdge + 1) % (LateJumpTicks + 1);
            }
        }

        /// <summary>Finds the floor within a step of the feet. While down is held, one-way ledges do not count.</summary>
        private bool TryFindGroundUnderfoot(FighterState state, long dx, out Floor floor)
        {
            long reach = Math.Max(_spec.Step, _spec.SlopeRise(dx));
            bool withLedges = !state.Holds(Buttons.Down);
            if (!_space.TryFindFloor(state.X, state.Y - reach, state.Y + reach, withLedges, out floor))
            {
                return false;
            }

            bool canStepThere = floor.Y <= state.Y || (_space.IsFree(state.X, floor.Y) && _space.Downhill(floor.Slab, state.X) == 0);
            return canStepThere || _space.TryFindFloor(state.X, state.Y - reach, state.Y, withLedges, out floor);
        }

        /// <summary>Keeps a falling fighter on top of a one-way slope that it has just steered into.</summary>
        private void CatchSlopingLedge(FighterState state, long dx)
        {
            foreach (Slab ledge in _space.Ledges)
            {
                if (ledge.Uphill != Math.Sign(dx) || !_space.IsOver(ledge, state.X))
                {
                    continue;
                }

                long top = _space.TopOf(ledge, state.X);
                bool wasAbove = _space.TopOf(ledge, state.X - dx) <= state.Y;
                if (wasAbove && top > state.Y && top - state.Y <= _spec.SlopeRise(dx) && _space.IsFree(state.X, top))
                {
                    state.Y = top;
                }
            }
        }

        /// <summary>Applies gravity and any updraft for one tick, and returns the millimetres to move up.</summary>
        private long DistanceUp(FighterState state, in Forces forces)
        {
            long gravity = Gravity(forces);
            long slowest = -_spec.FallSpeed * FineSpeed;
            long updraft = forces.PushY * FineSpeed;
            long fine = Math.Max(state.RiseSpeed - gravity, slowest);
            state.RiseSpeed = Math.Max(state.RiseSpeed - 2 * gravity, slowest);
            if (forces.Lifts(state))
            {
                state.RiseSpeed = Math.Max(state.RiseSpeed, updraft);
                fine = Math.Max(fine, updraft);
                state.JumpedFrom = null;
                state.TicksPastEdge = 0;
            }
            else if (forces.PushY < Forces.LiftingSpeed && fine < 0)
            {
                fine = Math.Min(fine + updraft, 0);
            }

            fine += state.YRemainder;
            long dy = Fixed.FloorDiv(fine, FighterState.FinePerMillimetre);
            state.YRemainder = fine - dy * FighterState.FinePerMillimetre;
            return dy;
        }

        /// <summary>Ends a rise early if jump has been let go, but not below the profile's shortest jump.</summary>
        private void CutJumpShort(FighterState state, in Forces forces)
        {
            if (state.JumpedFrom is not long jumpedFrom || state.Holds(Buttons.Jump))
            {
                return;
            }

            state.JumpedFrom = null;
            if (state.RiseSpeed <= 0 || _spec.ShortestJump >= _spec.JumpHeight)
            {
                return;
            }

            long stillToRise = jumpedFrom + _spec.ShortestJump - state.Y;
            if (stillToRise > 0)
            {
                state.TakeOff(stillToRise, Gravity(forces));
            }
            else
            {
                state.LetGo();
            }
        }

        private long Gravity(in Forces forces) => Math.Max(_spec.Gravity * forces.Gravity / Units.PlainOne, 1);
    }
}
