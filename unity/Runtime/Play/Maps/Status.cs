namespace Packhouse.Play
{
    /// <summary>The state that all the mechanisms of one block share.</summary>
    internal sealed class Status
    {
        public BlockPose Pose;

        /// <summary>Where it was before its last step. A fighter who rides it moves by the difference.</summary>
        public BlockPose PreviousPose;

        public bool IsPowered = true;

        /// <summary>Powered, and past any rest and warning.</summary>
        public bool IsOn = true;
        public bool IsWarning;

        /// <summary>1, or -1 while it is reversed.</summary>
        public long Direction = 1;

        /// <summary>False while it is broken, phased out or spent.</summary>
        public bool IsPresent = true;

        /// <summary>A drop sets this to end the block's time on.</summary>
        public bool IsSpent;

        // What fighters have done to it since its last step: touches, the sum of their x, a press by hand, and blows.
        public long Touches;
        public long TouchesX;
        public bool IsPressed;
        public long Damage;

        public void Sync(StateCodec codec)
        {
            codec.Sync(ref Pose);
            codec.Sync(ref PreviousPose);
            codec.Sync(ref IsPowered);
            codec.Sync(ref IsOn);
            codec.Sync(ref IsWarning);
            codec.Sync(ref Direction, -1, 1);
            codec.Sync(ref IsPresent);
            codec.Sync(ref IsSpent);
            codec.Sync(ref Touches, 0, int.MaxValue);
            codec.Sync(ref TouchesX);
            codec.Sync(ref IsPressed);
            codec.Sync(ref Damage);
        }
    }
}
