using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Where one joint's bone is on the stage.</summary>
    public readonly struct FigureBone
    {
        internal FigureBone(RigJoint joint, Point start, Point end, long rotation, bool isSevered)
        {
            Joint = joint;
            Start = start;
            End = end;
            Rotation = rotation;
            IsSevered = isSevered;
        }

        /// <summary>The joint, which has the bone's name and thickness.</summary>
        public RigJoint Joint { get; }

        /// <summary>The end at the joint.</summary>
        public Point Start { get; }

        /// <summary>The far end. For the head, that is its centre.</summary>
        public Point End { get; }

        /// <summary>The sum of the angles from the root down to here, before any mirroring.</summary>
        public long Rotation { get; }

        /// <summary>Whether it has been cut off.</summary>
        public bool IsSevered { get; }

        internal FigureBone RaisedBy(long height) =>
            new(Joint, new Point(Start.X, Start.Y + height), new Point(End.X, End.Y + height), Rotation, IsSevered);
    }

    /// <summary>A posed figure on the stage.</summary>
    public sealed class FigureBody
    {
        private readonly RigJoint[] _joints;

        internal FigureBody(Rig rig)
        {
            _joints = rig.Joints;
            BoneArray = new FigureBone[_joints.Length];
            AngleArray = new long[_joints.Length];
        }

        /// <summary>A bone for each of the rig's joints, parents first.</summary>
        public ReadOnlyItems<FigureBone> Bones => BoneArray;

        /// <summary>The angle of each joint, from its parent's bone.</summary>
        public ReadOnlyItems<long> Angles => AngleArray;

        /// <summary>1 for right, and -1 for left.</summary>
        public int Facing { get; private set; }

        /// <summary>The height of its lowest point.</summary>
        public long Lift { get; private set; }

        internal FigureBone[] BoneArray { get; }

        internal long[] AngleArray { get; }

        /// <summary>Where the hips are, or would be if they had not been cut off.</summary>
        internal long HipsX { get; private set; }

        /// <summary>Returns the place at which things attach to a joint.</summary>
        public Place Mount(RigJoint joint)
        {
            ref FigureBone bone = ref BoneArray[joint.Index];
            Point point = Shares.Between(bone.Start, bone.End, Fixed.FloorDiv(joint.Mount * Shares.Whole, joint.Length));
            return new Place(point, joint.Grips ? bone.Rotation + joint.Direction : bone.Rotation, Facing);
        }

        /// <summary>Takes a pose, with the hips at <paramref name="x"/> and the lowest point at <paramref name="lift"/>.</summary>
        internal void Stand(long[] angles, long x, long lift, int facing)
        {
            angles.CopyTo(AngleArray, 0);
            Facing = facing;
            Lift = lift;
            HipsX = x;
            LayOutBones(new Point(x, 0), null);

            long lowest = long.MaxValue;
            for (int index = 0; index < BoneArray.Length; index++)
            {
                lowest = Math.Min(lowest, LowestY(BoneArray[index]));
            }

            for (int index = 0; index < BoneArray.Length; index++)
            {
                BoneArray[index] = BoneArray[index].RaisedBy(lift - lowest);
            }
        }

        /// <summary>Places every bone from the hips, by the angles. <paramref name="lengths"/> overrides the rig's lengths.</summary>
        internal void LayOutBones(Point hips, long[]? lengths)
        {
            foreach (RigJoint joint in _joints)
            {
                Point start = hips;
                long rotation = AngleArray[joint.Index];
                if (joint.Parent is not null)
                {
                    ref FigureBone parent = ref BoneArray[joint.Parent.Index];
                    rotation += parent.Rotation;
                    start = joint.StartsWithParent ? parent.Start : parent.End;
                }

                Point along = Trig.Rotate(lengths is null ? joint.Length : lengths[joint.Index], 0, joint.Direction + rotation);
                BoneArray[joint.Index] = new FigureBone(joint, start, new Point(start.X + Facing * along.X, start.Y + along.Y), rotation, false);
            }
        }

        internal void CopyFrom(FigureBody other)
        {
            other.BoneArray.CopyTo(BoneArray, 0);
            other.AngleArray.CopyTo(AngleArray, 0);
            Facing = other.Facing;
            Lift = other.Lift;
            HipsX = other.HipsX;
        }

        private static long LowestY(in FigureBone bone)
        {
            // A head is a disc at the bone's end, so its start has no thickness.
            long startY = bone.Joint.IsHead ? bone.Start.Y : bone.Start.Y - bone.Joint.Radius;
            return Math.Min(startY, bone.End.Y - bone.Joint.Radius);
        }
    }
}
