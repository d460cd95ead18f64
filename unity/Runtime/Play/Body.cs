using System;

namespace Packhouse.Play
{
    /// <summary>The ways in which a body can touch a block on one tick.</summary>
    [Flags]
    public enum TouchKinds
    {
        /// <summary>Not at all.</summary>
        None = 0,

        /// <summary>It overlaps a block that has an effect, such as a ladder, a wind, a plate or a hazard.</summary>
        Inside = 1,

        /// <summary>It rests against a solid, from any side, or is in it.</summary>
        Against = 2,

        /// <summary>It stands on the block.</summary>
        Standing = 4,

        /// <summary>It is inside a hazard that is on. The block's <c>hazard</c> slots give the damage.</summary>
        Hurt = 8,

        /// <summary>It stands on a bumper that is on. The block's <c>launch</c> slots give the throw.</summary>
        Launched = 16,

        /// <summary>It took the spawner's <see cref="MapBlock.Item"/>.</summary>
        TookItem = 32,

        /// <summary>It pressed the switch, or entered the portal or zipline. The block's <c>teleport</c> slots say where that leads.</summary>
        Used = 64,
    }

    /// <summary>A block that a body touches.</summary>
    public readonly struct BodyTouch
    {
        internal BodyTouch(MapBlock block, TouchKinds kinds)
        {
            MapBlock = block;
            Kinds = kinds;
        }

        /// <summary>The block.</summary>
        public MapBlock MapBlock { get; }

        /// <summary>How it is touched.</summary>
        public TouchKinds Kinds { get; }
    }

    /// <summary>A character that the game moves with its own physics. The map feels it as it would a fighter, and never moves it.</summary>
    /// <remarks>A body is input, as buttons are. So it is in no snapshot, and every phone must give it the same box on each tick.</remarks>
    public sealed class Body
    {
        /// <summary>How near a body must be to a surface to rest on it, in millimetres. Physics engines leave such a gap.</summary>
        public const int ContactGap = 50;

        private readonly Surroundings _surroundings;
        private readonly ReusedList<MapBlock> _overlapped;
        private readonly ReusedList<Slab> _solids;
        private readonly ReusedList<Slab> _ledges;
        private readonly ReusedList<BodyTouch> _touches;
        private bool _wantsToUse;

        internal Body(Surroundings surroundings, int blockCount)
        {
            _surroundings = surroundings;
            _overlapped = surroundings.NewBlockList();
            _solids = surroundings.NewSlabList();
            _ledges = surroundings.NewSlabList();
            _touches = new ReusedList<BodyTouch>(blockCount);
        }

        /// <summary>The room that it takes up on the next tick. With null, as when it is dead, it touches nothing.</summary>
        public Box? Bounds { get; set; }

        /// <summary>Each block that it touched on the last tick, once.</summary>
        public ReadOnlyItems<BodyTouch> Touches => _touches.Items;

        /// <summary>On the next tick, presses the first switch that it is inside, or else enters the first portal or zipline that is on.</summary>
        public void Use() => _wantsToUse = true;

        internal void Step()
        {
            _touches.Clear();
            if (Bounds is Box box)
            {
                _surroundings.FindFelt(box, _overlapped);
                FeelEffects(box.Middle.X);
                FeelBodies(box);
                if (_wantsToUse && !TryPressSwitch())
                {
                    EnterTeleport();
                }
            }

            _wantsToUse = false;
        }

        private void FeelEffects(long x)
        {
            foreach (MapBlock block in _overlapped)
            {
                Record(block, TouchKinds.Inside);
                if (block.Tread(x) is not null)
                {
                    Record(block, TouchKinds.TookItem);
                }

                if (block.Effects.Hazard is Hazard hazard && block.IsOn)
                {
                    hazard.Hit.IsOn = true;
                    Record(block, TouchKinds.Hurt);
                }
            }
        }

        /// <summary>Finds the solids that it is against, and treads on the highest thing under its feet.</summary>
        private void FeelBodies(in Box box)
        {
            Box near = box.Grown(ContactGap);
            _surroundings.FindSlabs(near, _solids, _ledges);
            foreach (Slab slab in _solids)
            {
                if (slab.Overlaps(near.X0, near.Y0, near.X1, near.Y1))
                {
                    Record(slab.Block, TouchKinds.Against);
                }
            }

            long low = box.Y0 - ContactGap;
            Slab? solid = Slab.Highest(_solids, box.X0, box.X1, ref low, box.Y0 + ContactGap);
            if ((Slab.Highest(_ledges, box.X0, box.X1, ref low, box.Y0 + ContactGap) ?? solid)?.Block is not MapBlock ground)
            {
                return;
            }

            ground.Touch(box.Middle.X);
            Record(ground, TouchKinds.Standing);
            if (ground.Effects.Launch is Launch launch && ground.IsOn)
            {
                launch.Used.IsOn = true;
                Record(ground, TouchKinds.Launched);
            }
        }

        private bool TryPressSwitch()
        {
            foreach (MapBlock block in _overlapped)
            {
                if (block.Effects.Sensor is { IsSwitch: true })
                {
                    block.Status.IsPressed = true;
                    Record(block, TouchKinds.Used);
                    return true;
                }
            }

            return false;
        }

        private void EnterTeleport()
        {
            foreach (MapBlock block in _overlapped)
            {
                if (block.Effects.Teleport is Teleport teleport && block.IsOn)
                {
                    teleport.Used.IsOn = true;
                    Record(block, TouchKinds.Used);
                    return;
                }
            }
        }

        private void Record(MapBlock block, TouchKinds kind)
        {
            for (int index = 0; index < _touches.Count; index++)
            {
                if (_touches[index].MapBlock == block)
                {
                    _touches[index] = new BodyTouch(block, _touches[index].Kinds | kind);
                    return;
                }
            }

            _touches.Add(new BodyTouch(block, kind));
        }
    }
}
