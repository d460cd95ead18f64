namespace Packhouse.Play.Figures
{
    /// <summary>How a figure holds itself. Each step of posing changes it in place.</summary>
    internal sealed class Pose
    {
        public Pose(Rig rig) => Angles = new long[rig.Joints.Length];

        public long[] Angles { get; }

        /// <summary>How far forward it is of where it started.</summary>
        public long X { get; set; }

        /// <summary>The gap between the ground and its lowest point.</summary>
        public long Lift { get; set; }

        /// <summary>Whether it faces the other way from how it started.</summary>
        public bool IsTurned { get; set; }

        public void Reset(long[] angles)
        {
            angles.CopyTo(Angles, 0);
            X = 0;
            Lift = 0;
            IsTurned = false;
        }
    }
}
