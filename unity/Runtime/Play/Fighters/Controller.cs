namespace Packhouse.Play
{
    /// <summary>The rules by which fighters move on one map. It keeps nothing between ticks, so one serves them all.</summary>
    /// <remarks>
    /// After the map's blocks have moved, a fighter's tick goes in this order. Moving bodies carry it, push it aside, or crush it. It
    /// takes hold or lets go, and jumps if it can. It moves, as far as solids allow. It touches what it now overlaps, and the use
    /// button acts. It dies if it has no health left, or is out of the frame.
    /// </remarks>
    internal sealed class Controller
    {
        // A press of jump is remembered for this many ticks, so that one made just before a landing still counts.
        private const int EarlyJumpTicks = 6;

        private readonly FighterSpec _spec;
        private readonly World _world;
        private readonly Surroundings _surroundings;
        private readonly MatchEvents _events;
        private readonly ReusedList<MapBlock> _overlapped;
        private readonly Space _space;
        private readonly MovingBodies _movingBodies;
        private readonly Running _running;
        private readonly Climbing _climbing;
        private readonly Teleports _teleports;
        private readonly Touching _touching;

        public Controller(FighterSpec spec, World world, Surroundings surroundings, MatchEvents events)
        {
            _spec = spec;
            _world = world;
            _surroundings = surroundings;
            _events = events;
            _overlapped = surroundings.NewBlockList();
            _space = new Space(spec, surroundings);
            _movingBodies = new MovingBodies(spec, surroundings, _space);
            _running = new Running(spec, _space, world.Frame);
            _climbing = new Climbing(spec, surroundings, _space);
            _teleports = new Teleports(spec, _space);
            _touching = new Touching(spec, surroundings, _teleports, events);
        }

        /// <summary>Brings a fighter into the match at its spawn, on the ground if there is any within a step.</summary>
        /// <remarks>If a solid fills the spawn, the fighter stays out, and tries again on the next tick.</remarks>
        public void Enter(Fighter fighter)
        {
            FighterState state = fighter.State;
            state.X = _world.Spawns[state.Spawn].X;
            state.Y = _world.Spawns[state.Spawn].Y;
            if (_movingBodies.PushClear(state) is not null)
            {
                state.Mode = FighterMode.Dead;
                state.TicksToRespawn = 1;
                return;
            }

            state.ComeToRest(FighterMode.Air, null);
            state.Health = _spec.FullHealth;
            state.RunSpeed = 0;
            _space.Gather(state.X, state.Y, 0, 0);
            if (_space.TryFindFloor(state.X, state.Y - _spec.Step, state.Y + _spec.Step, withLedges: true, out Floor floor)
                && _space.IsFree(state.X, floor.Y))
            {
                _running.Land(state, floor, Forces.Calm);
            }

            _events.Add(new MatchEvent(MatchEventKind.Entered, fighter));
        }

        /// <summary>Runs one tick of a fighter, with the buttons that its state holds.</summary>
        public void Step(Fighter fighter)
        {
            FighterState state = fighter.State;
            if (state.Mode == FighterMode.Dead)
            {
                if (--state.TicksToRespawn <= 0)
                {
                    Enter(fighter);
                }
            }
            else if (state.Mode != FighterMode.Waiting)
            {
                Live(fighter);
            }

            state.PreviousButtons = state.Buttons;
        }

        /// <summary>Kills a fighter. The cause is the index of a block, or one of those that <see cref="FighterState"/> names.</summary>
        public void Kill(Fighter fighter, long cause)
        {
            FighterState state = fighter.State;
            state.ComeToRest(FighterMode.Dead, null);
            state.Health = 0;
            state.HatchUnder = null;
            state.HatchOver = null;
            state.JumpWanted = 0;
            state.Deaths++;
            state.KilledBy = cause;
            state.TicksToRespawn = _spec.RespawnTicks;
            _events.Add(new MatchEvent(MatchEventKind.Died, fighter, fighter.KilledBy?.Block));
        }

        private void Live(Fighter fighter)
        {
            FighterState state = fighter.State;
            bool wasInTheAir = state.Mode == FighterMode.Air;
            if (_movingBodies.Apply(state) is MapBlock crusher)
            {
                Kill(fighter, crusher.Block.Index);
                return;
            }

            if (state.Horizontal != 0)
            {
                state.Facing = state.Horizontal;
            }

            Move(fighter);
            if (wasInTheAir && state.Mode == FighterMode.Ground)
            {
                _events.Add(new MatchEvent(MatchEventKind.Landed, fighter, state.Support!.Block));
            }

            _surroundings.FindFelt(_spec.BoxAt(state.X, state.Y), _overlapped);
            if (_touching.Feel(fighter, _overlapped) is MapBlock killer)
            {
                Kill(fighter, killer.Block.Index);
                return;
            }

            _touching.Use(state, _overlapped);
            if (!_world.Frame.Contains(state.X, state.Y))
            {
                Kill(fighter, FighterState.KilledByTheFrame);
            }
        }

        private void Move(Fighter fighter)
        {
            // The box reaches under the feet, to find a ladder that the fighter stands exactly on top of.
            FighterState state = fighter.State;
            _surroundings.FindFelt(new Box(state.X - _spec.HalfWidth, state.Y - 1, state.X + _spec.HalfWidth, state.Y + _spec.Height), _overlapped);
            var forces = Forces.At(state.X, _overlapped);
            if (state.Mode != FighterMode.Zipline && !state.IsInHatch)
            {
                _climbing.TakeHold(state, _overlapped);
            }

            JumpIfWanted(fighter, forces);
            if (state.Mode == FighterMode.Ground && forces.Lifts(state))
            {
                state.LetGo();
            }

            switch (state.Mode)
            {
                case FighterMode.Ground:
                    _running.Run(state, forces);
                    break;
                case FighterMode.Air:
                    _running.Fly(state, forces);
                    break;
                case FighterMode.Zipline:
                    _teleports.Ride(state);
                    break;
                default:
                    _climbing.Move(state, forces);
                    break;
            }
        }

        /// <summary>Jumps on a fresh or remembered press. Holding the button down does not jump again.</summary>
        private void JumpIfWanted(Fighter fighter, in Forces forces)
        {
            FighterState state = fighter.State;
            if (state.HasJustPressed(Buttons.Jump))
            {
                state.JumpWanted = EarlyJumpTicks;
            }

            if (state.JumpWanted == 0)
            {
                return;
            }

            state.JumpWanted--;
            if (state.IsInHatch || (state.Mode == FighterMode.Air && state.TicksPastEdge == 0))
            {
                return;
            }

            if (!state.Holds(Buttons.Down))
            {
                _running.Jump(state, forces);
                _events.Add(new MatchEvent(MatchEventKind.Jumped, fighter));
                return;
            }

            // With down, it is a drop: off a cable here, and through a ledge by down itself.
            state.JumpWanted = 0;
            if (state.Mode == FighterMode.Zipline)
            {
                state.LetGo();
            }
        }
    }
}
