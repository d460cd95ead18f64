namespace Packhouse.Play
{
    /// <summary>How a block differs from the way it is written: its top lifted, then turned about its pivot, then moved.</summary>
    public readonly struct BlockPose
    {
        internal BlockPose(long dx = 0, long dy = 0, long angle = 0, long rise = 0)
        {
            Dx = dx;
            Dy = dy;
            Angle = angle;
            Rise = rise;
        }

        /// <summary>How far it has moved to the right, in millimetres.</summary>
        public long Dx { get; }

        /// <summary>How far it has moved up, in millimetres.</summary>
        public long Dy { get; }

        /// <summary>How far it has turned anticlockwise, in steps of <see cref="Units.Turn"/>.</summary>
        public long Angle { get; }

        /// <summary>How far its top has risen, in millimetres.</summary>
        public long Rise { get; }

        internal bool IsSameAs(in BlockPose other) => Dx == other.Dx && Dy == other.Dy && Angle == other.Angle && Rise == other.Rise;

        /// <summary>Returns a point turned about the pivot, and then moved.</summary>
        internal Point Place(Point point, Point pivot)
        {
            if (Angle != 0)
            {
                point = pivot + Trig.Rotate(point.X - pivot.X, point.Y - pivot.Y, Angle);
            }

            return new Point(point.X + Dx, point.Y + Dy);
        }
    }
}
