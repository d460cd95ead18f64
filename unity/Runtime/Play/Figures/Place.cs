namespace Packhouse.Play.Figures
{
    /// <summary>A point on the stage, with its own directions for forward and up.</summary>
    public readonly struct Place
    {
        internal static readonly Place Origin = new(default, 0, 1);

        internal Place(Point point, long angle, int facing)
        {
            Point = point;
            Angle = angle;
            Facing = facing;
        }

        /// <summary>Where it is.</summary>
        public Point Point { get; }

        /// <summary>How far its forward is turned up from level. It may be more than a turn, or negative.</summary>
        public long Angle { get; }

        /// <summary>1 for right. -1 is left, which mirrors the angle too.</summary>
        public int Facing { get; }

        /// <summary>Returns the place that is an offset away, along this place's own forward and up.</summary>
        public Place OffsetBy(Point offset)
        {
            Point turned = Trig.Rotate(offset.X, offset.Y, Angle);
            return new Place(new Point(Point.X + Facing * turned.X, Point.Y + turned.Y), Angle, Facing);
        }

        internal Place WithAngle(long angle) => new(Point, angle, Facing);
    }
}
