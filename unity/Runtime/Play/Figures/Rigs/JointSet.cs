namespace Packhouse.Play.Figures
{
    /// <summary>Some of a rig's joints, of which there are at most 64.</summary>
    internal readonly struct JointSet
    {
        public const int Capacity = 64;

        public static readonly JointSet All = new(ulong.MaxValue);

        private readonly ulong _bits;

        private JointSet(ulong bits) => _bits = bits;

        public bool Has(int index) => (_bits >> index & 1) != 0;

        public JointSet With(int index) => new(_bits | 1UL << index);
    }
}
