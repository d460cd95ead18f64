using System;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Points a limb at the block's anchor, or bends and stretches it to touch that. The hips stay where they are.</summary>
    internal sealed class LimbReach
    {
        private readonly Window _window;
        private readonly RigJoint[] _limb;
        private readonly long _limbLength;
        private readonly bool _touches;
        private readonly long _foldSide;
        private readonly Actor? _targetActor;
        private readonly RigJoint _targetJoint;
        private readonly Point _targetOffset;
        private readonly long[] _angles;
        private readonly long[] _lengths;

        public LimbReach(TimedBehaviour behaviour, Rig rig, Cast cast)
        {
            RigJoint end = rig.Joint(behaviour["limb"].Text);
            _window = behaviour.Window;
            _limb = Rig.Limb(end);
            _limbLength = _limb.Sum(joint => joint.Length) - end.Length + end.Mount;
            _touches = behaviour["touch"].Flag;
            _foldSide = behaviour["bend"].Text == "reversed" ? -_limb[0].Bend : _limb[0].Bend;
            _angles = new long[rig.Joints.Length];
            _lengths = new long[rig.Joints.Length];

            Value anchor = behaviour.Anchor;
            bool isOnStage = anchor["on"].IsNone && anchor["joint"].IsNone;
            _targetActor = isOnStage ? null : cast.Find(anchor["on"].Text) ?? cast.Lead;
            _targetJoint = rig.FindJoint(anchor["joint"].Text) ?? rig.Chest;
            _targetOffset = anchor["offset"].Point;
        }

        public void Apply(FigureBody body, long tick)
        {
            long strength = _window.Strength(tick);
            if (strength == 0)
            {
                return;
            }

            Point target = TargetAt(tick);
            PointAt(body, target);
            MeasureBones(body);
            if (_touches)
            {
                Touch(Point.Distance(body.BoneArray[_limb[0].Index].Start, target), strength);
            }

            for (int joint = 0; joint < _angles.Length; joint++)
            {
                body.AngleArray[joint] = Angles.Blend(body.AngleArray[joint], _angles[joint], strength);
            }

            body.LayOutBones(body.BoneArray[0].Start, _lengths);
        }

        /// <summary>Returns the target. It sees figures as they are before their own reaches, so that two may hold each other.</summary>
        private Point TargetAt(long tick)
        {
            if (_targetActor is null)
            {
                return _targetOffset;
            }

            return _targetActor.BodyBeforeReaches(tick).Mount(_targetJoint).WithAngle(0).OffsetBy(_targetOffset).Point;
        }

        /// <summary>Finds the angles with which the limb is held straight towards a target.</summary>
        private void PointAt(FigureBody body, Point target)
        {
            RigJoint first = _limb[0];
            FigureBone bone = body.BoneArray[first.Index];
            Point toTarget = target - bone.Start;
            long turn = Angles.Atan2(toTarget.Y, toTarget.X * body.Facing) - bone.Rotation;
            body.AngleArray.CopyTo(_angles, 0);

            // A head faces the target. Any other bone points at it.
            _angles[first.Index] += first.IsHead ? turn : turn - first.Direction;
            for (int position = 1; position < _limb.Length; position++)
            {
                _angles[_limb[position].Index] = 0;
            }
        }

        /// <summary>Finds each bone's length. One that an earlier reach stretched stays stretched.</summary>
        private void MeasureBones(FigureBody body)
        {
            foreach (FigureBone bone in body.BoneArray)
            {
                long length = Point.Distance(bone.Start, bone.End);
                _lengths[bone.Joint.Index] = length - bone.Joint.Length > 1 ? length : bone.Joint.Length;
            }
        }

        /// <summary>Stretches or folds the limb, so that its end is a distance from its start.</summary>
        private void Touch(long span, long strength)
        {
            if (span >= _limbLength)
            {
                foreach (RigJoint joint in _limb)
                {
                    long extraLength = joint.Length * (span - _limbLength) / Math.Max(_limbLength, 1);
                    _lengths[joint.Index] = joint.Length + Shares.ScaleBy(extraLength, strength);
                }
            }
            else if (_limb.Length > 1)
            {
                Fold(span);
            }
        }

        private void Fold(long span)
        {
            long upper = _limb[0].Length;
            long lower = _limbLength - upper;
            span = Math.Max(Math.Max(span, Fixed.Abs(upper - lower)), 1);

            // Where the elbow is: along the line between the limb's ends, and away from it.
            long elbowAlong = Fixed.ToNearest(span * span + upper * upper - lower * lower, 2 * span);
            long elbowAway = Fixed.Sqrt(Math.Max(0, upper * upper - elbowAlong * elbowAlong));
            long swing = Angles.Atan2(elbowAway, elbowAlong);
            _angles[_limb[0].Index] -= _foldSide * swing;
            _angles[_limb[1].Index] = _foldSide * (swing + Angles.Atan2(elbowAway, span - elbowAlong));
        }
    }
}
