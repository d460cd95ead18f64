using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Cuts a limb off, and throws and spins it as one piece. It stops when it lands.</summary>
    internal sealed class Cut
    {
        private readonly RigJoint[] _piece;
        private readonly Point _speed;
        private readonly long _spinSpeed;

        public Cut(TimedBehaviour behaviour, Rig rig)
        {
            Tick = behaviour.Window.Start;
            _piece = rig.Beyond(rig.Joint(behaviour["joint"].Text));
            _speed = Trig.Rotate(behaviour["speed"].Fallback, 0, behaviour["direction"].Fallback);
            _spinSpeed = behaviour["spin"].Fallback;
        }

        public long Tick { get; }

        public void Apply(FigureBody body, FigureBody whenCut, long tick)
        {
            Point pivot = whenCut.BoneArray[_piece[0].Index].End;
            long ticksToLand = Ballistics.TicksToFall(pivot.Y - _piece[0].Radius, _speed.Y, Ballistics.Gravity);
            long ticksFlown = Math.Min(tick - Tick, ticksToLand);
            Point flownPivot = pivot + Ballistics.Offset(_speed.X * whenCut.Facing, _speed.Y, Ballistics.Gravity, ticksFlown);
            long spin = Fixed.FloorDiv(_spinSpeed * ticksFlown, Units.TicksPerSecond);

            long depthUnderground = 0;
            foreach (RigJoint joint in _piece)
            {
                FigureBone bone = whenCut.BoneArray[joint.Index];
                Point start = flownPivot + Spun(bone.Start - pivot, spin * whenCut.Facing);
                Point end = flownPivot + Spun(bone.End - pivot, spin * whenCut.Facing);
                body.BoneArray[joint.Index] = new FigureBone(joint, start, end, bone.Rotation + spin, isSevered: true);
                depthUnderground = Math.Max(depthUnderground, joint.Radius - end.Y);
            }

            foreach (RigJoint joint in _piece)
            {
                body.BoneArray[joint.Index] = body.BoneArray[joint.Index].RaisedBy(depthUnderground);
            }
        }

        private static Point Spun(Point offset, long angle) => Trig.Rotate(offset.X, offset.Y, angle);
    }
}
