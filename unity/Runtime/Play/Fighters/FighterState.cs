using System;

namespace Packhouse.Play
{
    /// <summary>All that one fighter carries from a tick to the next.</summary>
    internal sealed class FighterState
    {
        /// <summary>Heights in the air are counted in this many parts to a millimetre, in which a fall needs no rounding.</summary>
        public const long FinePerMillimetre = 2 * Units.TicksPerSecond * Units.TicksPerSecond;

        public const Buttons AllButtons = Buttons.Left | Buttons.Right | Buttons.Up | Buttons.Down | Buttons.Jump | Buttons.Use;

        /// <summary>How many words it adds to a state.</summary>
        public const int WordCount = 26;

        // The causes of death that are not the index of a block.
        public const long KilledByTheFrame = -2;
        public const long KilledByTheGame = -3;

        public long Spawn;
        public long X;
        public long Y;
        public long Facing;
        public long Health;
        public FighterMode Mode;

        /// <summary>What it stands on, climbs, swims in or hangs from. In the air, what it has just left, for one tick.</summary>
        public MapBlock? Support;
        public Buttons Buttons;
        public Buttons PreviousButtons;

        // Its own speed to the right in millimetres a second, and the sixtieths of a millimetre still to be moved.
        public long RunSpeed;
        public long XRemainder;

        // Its speed upwards a tick, and the part of a millimetre still to be moved, in fine units.
        public long RiseSpeed;
        public long YRemainder;

        /// <summary>A bumper's push to the right, in millimetres a second. It lasts until the fighter lands.</summary>
        public long Drift;

        /// <summary>-1 or 1 while it slides down a slope that is too steep to stand on.</summary>
        public long Sliding;

        /// <summary>For how many more ticks a press of jump is remembered.</summary>
        public long JumpWanted;

        /// <summary>The ticks since it walked off an edge, while a late jump is still allowed. 0 otherwise.</summary>
        public long TicksPastEdge;

        /// <summary>The height at which a jump began, while letting go of the button can still cut it short.</summary>
        public long? JumpedFrom;

        // The heights of its feet under and over the floor that it is climbing through.
        public long? HatchUnder;
        public long? HatchOver;

        /// <summary>How far along a zipline it is, in sixtieths of a millimetre.</summary>
        public long CableTravelled;

        /// <summary>The switch or portal that this press of a button has worked already.</summary>
        public MapBlock? Used;
        public long TicksToNextBlow;
        public long TicksToRespawn;
        public long Deaths;
        public long KilledBy = StateWriter.NoIndex;

        public bool IsAlive => Mode != FighterMode.Dead;

        public bool IsInHatch => HatchUnder.HasValue;

        /// <summary>-1 for left, 1 for right, and 0 for neither or both.</summary>
        public int Horizontal => (Holds(Buttons.Right) ? 1 : 0) - (Holds(Buttons.Left) ? 1 : 0);

        /// <summary>-1 for down, 1 for up, and 0 for neither or both.</summary>
        public int Vertical => (Holds(Buttons.Up) ? 1 : 0) - (Holds(Buttons.Down) ? 1 : 0);

        /// <summary>Returns whether any of these buttons is held.</summary>
        public bool Holds(Buttons buttons) => (Buttons & buttons) != 0;

        public bool HasJustPressed(Buttons button) => (Buttons & ~PreviousButtons & button) != 0;

        /// <summary>Returns the millimetres that a speed to the right covers in this tick, and keeps what is left over.</summary>
        public long DistanceAcross(long speed)
        {
            long sixtieths = XRemainder + speed;
            long dx = Fixed.TowardZero(sixtieths, Units.TicksPerSecond);
            XRemainder = sixtieths - dx * Units.TicksPerSecond;
            return dx;
        }

        /// <summary>Leaves it in the air with no speed up or down.</summary>
        public void LetGo()
        {
            Mode = FighterMode.Air;
            Support = null;
            RiseSpeed = 0;

            // Heights round up, so that after t ticks it has fallen gravity × t² / 7200, rounded down.
            YRemainder = FinePerMillimetre - 1;
            JumpedFrom = null;
            TicksPastEdge = 0;
            Sliding = 0;
        }

        /// <summary>Starts a rise of exactly this height. It lasts whole ticks, and the first makes up what that leaves over.</summary>
        public void TakeOff(long height, long gravity)
        {
            LetGo();
            long ticks = Math.Max(Fixed.Sqrt(height * FinePerMillimetre / gravity), 1);
            RiseSpeed = 2 * gravity * ticks;
            YRemainder += height * FinePerMillimetre - gravity * ticks * ticks;
        }

        /// <summary>Ends a flight: it now stands, climbs, swims or hangs.</summary>
        public void ComeToRest(FighterMode mode, MapBlock? support)
        {
            LetGo();
            Mode = mode;
            Support = support;
            Drift = 0;
        }

        public void Sync(StateCodec codec, Arena arena)
        {
            codec.Sync(ref Spawn, 0, arena.World.Spawns.Length - 1);
            codec.SyncLength(ref X);
            codec.SyncLength(ref Y);
            codec.Sync(ref Facing, -1, 1);
            codec.Sync(ref Health);
            Mode = (FighterMode)codec.Synced((long)Mode, (long)FighterMode.Waiting, (long)FighterMode.Dead);
            SyncBlock(codec, arena, ref Support);
            Buttons = (Buttons)codec.Synced((long)Buttons, 0, (long)AllButtons);
            PreviousButtons = (Buttons)codec.Synced((long)PreviousButtons, 0, (long)AllButtons);
            codec.SyncLength(ref RunSpeed);
            codec.SyncLength(ref XRemainder);
            codec.Sync(ref RiseSpeed);
            codec.Sync(ref YRemainder);
            codec.SyncLength(ref Drift);
            codec.Sync(ref Sliding, -1, 1);
            codec.Sync(ref JumpWanted);
            codec.SyncLength(ref TicksPastEdge);
            codec.Sync(ref JumpedFrom, StateCodec.MaxLength);
            codec.Sync(ref HatchUnder, StateCodec.MaxLength);
            codec.Sync(ref HatchOver, StateCodec.MaxLength);
            codec.Sync(ref CableTravelled, 0, StateCodec.MaxLength * Units.TicksPerSecond);
            SyncBlock(codec, arena, ref Used);
            codec.Sync(ref TicksToNextBlow);
            codec.Sync(ref TicksToRespawn);
            codec.Sync(ref Deaths, 0, int.MaxValue);
            codec.Sync(ref KilledBy, KilledByTheGame, int.MaxValue);
            codec.Require(HasFittingSupport() && HatchUnder.HasValue == HatchOver.HasValue);
        }

        private static void SyncBlock(StateCodec codec, Arena arena, ref MapBlock? block)
        {
            long index = codec.Synced(block?.Block.Index ?? StateWriter.NoIndex, StateWriter.NoIndex, int.MaxValue);
            block = arena.BlockAt(index);
            codec.Require(block is not null || index == StateWriter.NoIndex);
        }

        private bool HasFittingSupport() => Mode switch
        {
            FighterMode.Ground => Support?.Static.IsBody == true,
            FighterMode.Climb or FighterMode.Swim => Support?.Effects.Climb is not null,
            FighterMode.Zipline => Support?.Effects.Teleport is not null,
            _ => true,
        };
    }
}
