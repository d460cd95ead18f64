using System;

namespace Packhouse.Play
{
    /// <summary>What bears a fighter.</summary>
    public enum FighterMode
    {
        /// <summary>It has not been steered yet, and nothing can touch it.</summary>
        Waiting,

        /// <summary>It stands or runs.</summary>
        Ground,

        /// <summary>It rises or falls.</summary>
        Air,

        /// <summary>It holds a ladder, a rope or a net.</summary>
        Climb,

        /// <summary>It is in deep water.</summary>
        Swim,

        /// <summary>It hangs from a zipline.</summary>
        Zipline,

        /// <summary>It waits to enter again at its spawn.</summary>
        Dead,
    }

    /// <summary>A player's character, which runs and jumps as it did for the gate. Fighters do not collide with each other.</summary>
    public sealed class Fighter
    {
        // In millimetres, and millimetres a second. A push is kept to this, so that no tick takes long.
        private const int MaxPush = 1_000_000;

        private readonly Arena _arena;

        internal Fighter(Arena arena, FighterState state)
        {
            _arena = arena;
            State = state;
        }

        /// <summary>The number of its spawn.</summary>
        public int Spawn => (int)State.Spawn;

        /// <summary>The point between its feet.</summary>
        public Point Position => new(State.X, State.Y);

        /// <summary>The room that it takes up.</summary>
        public Box Bounds => _arena.Spec.BoxAt(State.X, State.Y);

        /// <summary>1 for right, and -1 for left.</summary>
        public int Facing => (int)State.Facing;

        /// <summary>What bears it.</summary>
        public FighterMode Mode => State.Mode;

        /// <summary>Its own speed to the right in millimetres a second, without that of a belt or a wind.</summary>
        public long RunSpeed => State.RunSpeed;

        /// <summary>Its health in the profile's points, rounded up.</summary>
        public long Health => (State.Health + Units.TicksPerSecond - 1) / Units.TicksPerSecond;

        /// <summary>How many times it has died.</summary>
        public int Deaths => (int)State.Deaths;

        /// <summary>The block that last killed it. It is null after a fall out of the frame, and after <see cref="Hurt"/>.</summary>
        public MapBlock? KilledBy => _arena.BlockAt(State.KilledBy);

        internal FighterState State { get; }

        private bool IsInPlay => Mode is not (FighterMode.Waiting or FighterMode.Dead);

        /// <summary>Holds these buttons from the next tick on. A fighter who was waiting enters the match.</summary>
        public void Steer(Buttons buttons) => _arena.Steer(this, buttons & FighterState.AllButtons);

        /// <summary>Takes health from it, for the game's own combat. With none left, it dies at once.</summary>
        /// <remarks>Every phone in the match must make the same call between the same two ticks. So it is with <see cref="Push"/>.</remarks>
        public void Hurt(int damage)
        {
            if (IsInPlay && damage > 0)
            {
                _arena.Hurt(this, (long)damage * Units.TicksPerSecond);
            }
        }

        /// <summary>Throws it, as a bumper does. It does nothing to a fighter who is climbing through a floor.</summary>
        /// <param name="speedX">Its drift to the right until it lands, in millimetres a second.</param>
        /// <param name="height">How high it rises, in millimetres.</param>
        public void Push(int speedX, int height)
        {
            if (IsInPlay && !State.IsInHatch)
            {
                State.TakeOff(Math.Clamp(height, 0, MaxPush), _arena.Spec.Gravity);
                State.Drift = Math.Clamp(speedX, -MaxPush, MaxPush);
            }
        }
    }
}
