using System;

namespace Packhouse.Play.Figures
{
    /// <summary>A source, trimmed and timed by the slots of a <c>motion</c> behaviour. It plays over the pose that earlier ones left.</summary>
    internal sealed class Motion
    {
        private readonly IMotionSource _source;
        private readonly long _start;
        private readonly long _end;

        // The first and last moments of the source that are played, in 1/10000 tick.
        private readonly long _first;
        private readonly long _last;
        private readonly long _firstX;
        private readonly long _lapTravel;
        private readonly long _speed;
        private readonly long _repeat;
        private readonly long _travelShare;
        private readonly long _blendIn;
        private readonly long _blendOut;
        private readonly Value _weight;
        private readonly bool _isAdditive;
        private readonly JointSet _movedJoints;

        // For each joint, the one that it is swapped with by a mirror, or else itself.
        private readonly int[] _sides;
        private readonly Channels _channels;
        private readonly long[] _targets;

        public Motion(Rig rig, IMotionSource source, long start, Value slots)
        {
            _source = source;
            _start = start;
            _speed = slots["speed"].Fallback;
            _repeat = slots["repeat"].Fallback;
            _travelShare = slots["travel"].Fallback;
            _blendIn = slots["blendIn"].Fallback;
            _blendOut = slots["blendOut"].Fallback;
            _weight = slots["weight"];
            _isAdditive = slots["additive"].Flag;
            _movedJoints = rig.JointsIn(slots["joints"]);
            _sides = slots["mirror"].Flag ? rig.Opposites : Array.ConvertAll(rig.Joints, joint => joint.Index);
            _channels = new Channels(rig);
            _targets = new long[rig.Joints.Length];

            long to = slots["to"].Fallback;
            _last = Math.Min(to == 0 ? source.Length : to, source.Length) * Shares.Whole;
            _first = Math.Min(slots["from"].Fallback * Shares.Whole, _last);
            _end = start + Fixed.ToNearest((_last - _first) * _repeat, Math.Max(_speed, 1));
            _firstX = _first == 0 ? 0 : source.XAt(_first);
            _lapTravel = source.XAt(_last) - _firstX;
        }

        public void PlayOver(Pose pose, long tick)
        {
            if (tick < _start)
            {
                return;
            }

            // A whole flip leaves the hips at 360 degrees, and the next motion must not unwind it.
            pose.Angles[0] = Angles.Wrap(pose.Angles[0]);
            long laps = SampleSource(pose, tick);
            long share = Shares.ScaleBy(_weight.At(tick), BlendShare(tick));
            TurnJoints(pose.Angles, share);

            long travel = Shares.ScaleBy(_channels.X - _firstX + laps * _lapTravel, _travelShare);
            pose.X += pose.IsTurned ? -travel : travel;
            pose.IsTurned ^= _channels.IsTurned;
            if (_channels.HasLift)
            {
                pose.Lift += Shares.ScaleBy(_channels.Lift - pose.Lift, share);
            }
        }

        /// <summary>Fills the channels for a tick, and returns how many whole repeats have been played.</summary>
        private long SampleSource(Pose under, long tick)
        {
            long played = (tick - _start) * _speed;
            long lapLength = Math.Max(_last - _first, 1);
            long laps = played / lapLength;
            long time = played - laps * lapLength;
            if (laps >= _repeat)
            {
                laps = _repeat - 1;
                time = _last - _first;
            }

            long[] startAngles = _channels.Angles;
            Array.Clear(startAngles, 0, startAngles.Length);
            _channels.Lift = 0;
            if (!_isAdditive)
            {
                _channels.Lift = under.Lift;
                for (int joint = 0; joint < startAngles.Length; joint++)
                {
                    startAngles[_sides[joint]] = under.Angles[joint];
                }
            }

            _source.Sample(Math.Min(_first + time, _last), _channels);
            return laps;
        }

        /// <summary>Turns each joint that the motion may move a share of the way to the motion's angle, or by it if it is additive.</summary>
        private void TurnJoints(long[] angles, long share)
        {
            JointSet turned = default;
            for (int channel = 0; channel < angles.Length; channel++)
            {
                int joint = _sides[channel];
                if (_channels.Joints.Has(channel) && _movedJoints.Has(joint))
                {
                    _targets[joint] = _isAdditive ? angles[joint] + _channels.Angles[channel] : _channels.Angles[channel];
                    turned = turned.With(joint);
                }
            }

            for (int joint = 0; joint < angles.Length; joint++)
            {
                if (turned.Has(joint))
                {
                    angles[joint] = Angles.Blend(angles[joint], _targets[joint], share);
                }
            }
        }

        /// <summary>Returns how much of the motion shows, as it blends in at its start and out after its end.</summary>
        private long BlendShare(long tick)
        {
            long share = Shares.Ramp(tick - _start, _blendIn);
            return _blendOut == 0 ? share : Math.Min(share, Shares.Ramp(_end + _blendOut - tick, _blendOut));
        }
    }
}
