using System;

namespace Packhouse.Play
{
    /// <summary>Moves a fighter who holds a ladder, a rope or a net, or is in water. Neither feels gravity.</summary>
    internal sealed class Climbing
    {
        private readonly FighterSpec _spec;
        private readonly Space _space;
        private readonly Space _hatchSpace;

        public Climbing(FighterSpec spec, Surroundings surroundings, Space space)
        {
            _spec = spec;
            _space = space;
            _hatchSpace = new Space(spec, surroundings);
        }

        /// <summary>Starts, keeps or ends a climb or a swim, by what the fighter overlaps and the buttons that it holds.</summary>
        /// <remarks>Up or down takes hold of a ladder, and deep water takes hold by itself. A rising fighter takes hold of nothing.</remarks>
        public void TakeHold(FighterState state, ReusedList<MapBlock> overlapped)
        {
            if (state.Mode == FighterMode.Air && state.RiseSpeed > 0)
            {
                return;
            }

            MapBlock? ladder = null;
            MapBlock? water = null;
            foreach (MapBlock block in overlapped)
            {
                if (block.Effects.Climb is not Climb climb)
                {
                    continue;
                }

                if (climb.IsWater && state.Y <= HighestFeet(block))
                {
                    water = block;
                }
                else if (!climb.IsWater && (ladder is null || LeadsOn(state, block)))
                {
                    ladder = block;
                }
            }

            if (ladder is not null && WantsToClimb(state, ladder))
            {
                Hold(state, FighterMode.Climb, ladder);
            }
            else if (water is not null)
            {
                Hold(state, FighterMode.Swim, water);
            }
            else if (state.Mode is FighterMode.Climb or FighterMode.Swim)
            {
                state.LetGo();
            }
        }

        /// <summary>Climbs or swims for one tick, the way that the buttons say.</summary>
        public void Move(FighterState state, in Forces forces)
        {
            MapBlock held = state.Support!;
            long speed = held.Effects.Climb!.Speed.Number;
            long stride = Math.Max(speed / Units.TicksPerSecond, 1);
            long dy = Math.Min(state.Vertical * stride, Math.Max(HighestFeet(held) - state.Y, 0));
            if (state.IsInHatch)
            {
                PassHatch(state, dy);
                return;
            }

            state.RunSpeed = state.Horizontal * speed;
            long dx;
            if (state.Mode == FighterMode.Swim)
            {
                dx = state.DistanceAcross(state.RunSpeed + forces.PushX);
            }
            else
            {
                dx = dy != 0 && state.RunSpeed == 0 ? TowardMiddle(state, held, stride) : state.DistanceAcross(state.RunSpeed);
            }

            _space.Gather(state.X, state.Y, dx, dy);
            _space.MoveAcross(state, dx, _spec.Step);
            MoveUpOrDown(state, held, dy);
            if (state.Mode != FighterMode.Ground && !state.IsInHatch)
            {
                FeelTheFloor(state, held);
            }
        }

        private static void Hold(FighterState state, FighterMode mode, MapBlock block)
        {
            if (state.Mode != mode)
            {
                state.ComeToRest(mode, block);
            }

            state.Support = block;
        }

        /// <summary>Returns whether the fighter keeps or takes hold of a ladder. From the ground, the buttons must lead along it.</summary>
        private static bool WantsToClimb(FighterState state, MapBlock ladder) => state.Mode switch
        {
            FighterMode.Climb => true,
            FighterMode.Ground => LeadsOn(state, ladder),
            _ => state.Vertical != 0,
        };

        /// <summary>Returns whether there is more of a ladder in the direction that is held.</summary>
        private static bool LeadsOn(FighterState state, MapBlock ladder) =>
            (state.Vertical > 0 && state.Y < ladder.Shape.Bounds.Y1) || (state.Vertical < 0 && state.Y > ladder.Shape.Bounds.Y0);

        /// <summary>Returns how high the feet can get: to the top of a ladder, or until the fighter is half out of water.</summary>
        private long HighestFeet(MapBlock block) => block.Shape.Bounds.Y1 - (block.Effects.Climb!.IsWater ? _spec.Height / 2 : 0);

        /// <summary>Returns the step that brings a climber to the middle of a ladder or rope. A wide net has none.</summary>
        private long TowardMiddle(FighterState state, MapBlock ladder, long stride)
        {
            ref readonly Box bounds = ref ladder.Shape.Bounds;
            return bounds.Width > 4 * _spec.HalfWidth ? 0 : Fixed.Clamp(bounds.Middle.X - state.X, -stride, stride);
        }

        private void MoveUpOrDown(FighterState state, MapBlock held, long dy)
        {
            if (dy > 0 && !_space.MoveUp(state, dy))
            {
                TryEnterHatch(state, held, dy);
            }
            else if (dy < 0 && _space.MoveDown(state, -dy, withLedges: false, out Floor floor))
            {
                if (!TryEnterHatch(state, held, dy) && state.Mode == FighterMode.Climb)
                {
                    state.ComeToRest(FighterMode.Ground, floor.Slab.Block);
                }
            }
        }

        /// <summary>Stands up at the top of a ladder that ends at a floor. Under water, it only treads on the floor.</summary>
        private void FeelTheFloor(FighterState state, MapBlock held)
        {
            if (!_space.TryFindFloor(state.X, state.Y, state.Y, withLedges: true, out Floor floor))
            {
                return;
            }

            if (state.Mode == FighterMode.Swim)
            {
                floor.Slab.Block.Touch(state.X);
            }
            else if (state.Y >= HighestFeet(held))
            {
                state.ComeToRest(FighterMode.Ground, floor.Slab.Block);
            }
        }

        /// <summary>Starts through the floor that stops a climber, if the ladder leads through it.</summary>
        /// <remarks>The floor must be thin enough, must not move, and must have room on its far side.</remarks>
        private bool TryEnterHatch(FighterState state, MapBlock ladder, long dy)
        {
            long thickest = ladder.Effects.Climb!.Hatch.Number;
            if (thickest == 0)
            {
                return false;
            }

            long longest = thickest + _spec.Height;
            _hatchSpace.Gather(state.X, state.Y, 0, longest);
            long farY = state.Y + Math.Sign(dy);
            while (!_hatchSpace.IsFree(state.X, farY))
            {
                foreach (Slab slab in _hatchSpace.SolidsAt(state.X, farY))
                {
                    if (slab.Block.Static.Motion is not null)
                    {
                        return false;
                    }

                    farY = dy > 0 ? Math.Max(farY, _hatchSpace.TopOf(slab, state.X)) : Math.Min(farY, _hatchSpace.Under(slab, state.X));
                }
            }

            if (Fixed.Abs(farY - state.Y) > longest || farY < ladder.Shape.Bounds.Y0 || farY > ladder.Shape.Bounds.Y1)
            {
                return false;
            }

            state.HatchUnder = Math.Min(state.Y, farY);
            state.HatchOver = Math.Max(state.Y, farY);
            PassHatch(state, dy);
            return true;
        }

        /// <summary>Climbs inside a hatch, where a fighter can only go up or down.</summary>
        private void PassHatch(FighterState state, long dy)
        {
            state.RunSpeed = 0;
            state.Y = Fixed.Clamp(state.Y + dy, state.HatchUnder.GetValueOrDefault(), state.HatchOver.GetValueOrDefault());
            if (state.Y != state.HatchUnder && state.Y != state.HatchOver)
            {
                return;
            }

            _hatchSpace.Gather(state.X, state.Y, 0, 0);
            if (_hatchSpace.IsFree(state.X, state.Y))
            {
                state.HatchUnder = null;
                state.HatchOver = null;
            }
        }
    }
}
