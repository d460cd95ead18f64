namespace Packhouse.Play
{
    /// <summary>What happens between a fighter and the blocks that it touches: plates, switches, portals, blows and hazards.</summary>
    internal sealed class Touching
    {
        private readonly FighterSpec _spec;
        private readonly Surroundings _surroundings;
        private readonly Teleports _teleports;
        private readonly MatchEvents _events;
        private readonly ReusedList<MapBlock> _withinReach;

        public Touching(FighterSpec spec, Surroundings surroundings, Teleports teleports, MatchEvents events)
        {
            _spec = spec;
            _surroundings = surroundings;
            _teleports = teleports;
            _events = events;
            _withinReach = surroundings.NewBlockList();
        }

        /// <summary>Treads on plates, takes items and is hurt by hazards. Returns the hazard that kills the fighter, if any.</summary>
        public MapBlock? Feel(Fighter fighter, ReusedList<MapBlock> overlapped)
        {
            FighterState state = fighter.State;
            foreach (MapBlock block in overlapped)
            {
                if (block.Tread(state.X) is string item)
                {
                    _events.Add(new MatchEvent(MatchEventKind.TookItem, fighter, block.Block, item));
                }

                if (block.Effects.Hazard is Hazard hazard && block.IsOn)
                {
                    hazard.Hit.IsOn = true;
                    state.Health -= hazard.Damage.Number != 0 ? hazard.Damage.Number : state.Health;
                    if (state.Health <= 0)
                    {
                        return block;
                    }
                }
            }

            return null;
        }

        /// <summary>Works a switch, enters a portal or strikes a blow, if the buttons say so.</summary>
        /// <remarks>While a button stays down it works each switch once, and one portal at most. Blows go on.</remarks>
        public void Use(FighterState state, ReusedList<MapBlock> overlapped)
        {
            if (state.TicksToNextBlow != 0)
            {
                state.TicksToNextBlow--;
            }

            if (!state.Holds(Buttons.Use | Buttons.Up))
            {
                state.Used = null;
                return;
            }

            if (state.HasJustPressed(Buttons.Use))
            {
                state.Used = null;
            }

            if (state.Holds(Buttons.Use))
            {
                if (TryPressSwitch(state, overlapped))
                {
                    return;
                }

                Strike(state);
            }

            EnterTeleport(state, overlapped);
        }

        /// <summary>Presses the first switch that the fighter touches, unless this press of the button already has.</summary>
        private static bool TryPressSwitch(FighterState state, ReusedList<MapBlock> overlapped)
        {
            foreach (MapBlock block in overlapped)
            {
                if (block.Effects.Sensor is { IsSwitch: true })
                {
                    bool isFresh = block != state.Used;
                    block.Status.IsPressed |= isFresh;
                    state.Used = block;
                    return isFresh;
                }
            }

            return false;
        }

        private void EnterTeleport(FighterState state, ReusedList<MapBlock> overlapped)
        {
            bool hasTravelled = state.Used?.Effects.Teleport is not null;
            if (hasTravelled || state.Mode == FighterMode.Zipline || state.IsInHatch)
            {
                return;
            }

            foreach (MapBlock block in overlapped)
            {
                if (block.Effects.Teleport is Teleport teleport && block.IsOn && _teleports.TryEnter(state, block, teleport))
                {
                    state.Used = block;
                    return;
                }
            }
        }

        /// <summary>Strikes what can be broken beside the fighter, or failing that, over or under it.</summary>
        private void Strike(FighterState state)
        {
            if (state.TicksToNextBlow != 0)
            {
                return;
            }

            Box box = _spec.BoxAt(state.X, state.Y);
            long reach = _spec.HalfWidth;
            var beside = new Box(box.X0 - reach, box.Y0 + 1, box.X1 + reach, box.Y1);
            var overOrUnder = new Box(box.X0, box.Y0 - reach, box.X1, box.Y1 + reach);
            if (TryStrikeWithin(beside) || TryStrikeWithin(overOrUnder))
            {
                state.TicksToNextBlow = _spec.BlowTicks;
            }
        }

        private bool TryStrikeWithin(in Box box)
        {
            bool hasStruck = false;
            _surroundings.FindFelt(box, _withinReach);
            foreach (MapBlock block in _withinReach)
            {
                if (block.Effects.Break is { FeelsBlows: true })
                {
                    block.Status.Damage += _spec.Blow;
                    hasStruck = true;
                }
            }

            return hasStruck;
        }
    }
}
