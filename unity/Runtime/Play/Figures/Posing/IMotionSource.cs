namespace Packhouse.Play.Figures
{
    /// <summary>What a motion plays: a list of keys, or a take. Its times are in 1/10000 tick, and are never negative.</summary>
    internal interface IMotionSource
    {
        /// <summary>How many ticks it lasts.</summary>
        long Length { get; }

        /// <summary>Returns how far forward the figure is.</summary>
        long XAt(long time);

        /// <summary>Overwrites the channels that it sets. Those that have had no key yet ease from the values that are there.</summary>
        void Sample(long time, Channels channels);
    }

    /// <summary>What a motion sets at one moment. What it does not set is left as it was.</summary>
    internal sealed class Channels
    {
        public Channels(Rig rig) => Angles = new long[rig.Joints.Length];

        public long[] Angles { get; }

        /// <summary>The joints whose angles are set.</summary>
        public JointSet Joints { get; set; }

        public long X { get; set; }

        public long Lift { get; set; }

        public bool HasLift { get; set; }

        public bool IsTurned { get; set; }
    }
}
