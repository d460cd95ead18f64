using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Eases from key to key. What a key leaves out stays as the key before it had it. Threads may share it.</summary>
    internal sealed class KeyedSource : IMotionSource
    {
        // An empty key at time 0 comes first, so that the first real key has something to ease from.
        private readonly long[] _times;
        private readonly Ease[] _eases;
        private readonly Channels[] _states;

        public KeyedSource(Rig rig, Value keys)
        {
            _times = new long[keys.Count + 1];
            _eases = new Ease[keys.Count + 1];
            _states = new Channels[keys.Count + 1];
            _states[0] = new Channels(rig);
            for (int index = 0; index < keys.Count; index++)
            {
                Length = keys[index]["at"].Number;
                _times[index + 1] = Length * Shares.Whole;
                _eases[index + 1] = Easing.Of(keys[index]["ease"]);
                _states[index + 1] = StateAfter(_states[index], keys[index]["value"], rig);
            }
        }

        public long Length { get; }

        /// <summary>How fast it travels when it is played over and over, in millimetres a second.</summary>
        public long Speed => Fixed.FloorDiv(_states[_states.Length - 1].X * Units.TicksPerSecond, Length);

        public long XAt(long time)
        {
            long progress = Locate(time, out Channels from, out Channels to);
            return Fixed.Blend(from.X, to.X, progress);
        }

        /// <summary>Returns the lift of a figure that starts on the ground.</summary>
        public long LiftAt(long time)
        {
            long progress = Locate(time, out Channels from, out Channels to);
            return Fixed.Blend(from.Lift, to.Lift, progress);
        }

        public void Sample(long time, Channels channels)
        {
            long progress = Locate(time, out Channels from, out Channels to);
            long[] angles = channels.Angles;
            for (int joint = 0; joint < angles.Length; joint++)
            {
                long start = from.Joints.Has(joint) ? from.Angles[joint] : angles[joint];
                angles[joint] = Fixed.Blend(start, to.Angles[joint], progress);
            }

            channels.Joints = to.Joints;
            channels.X = Fixed.Blend(from.X, to.X, progress);
            channels.Lift = Fixed.Blend(from.HasLift ? from.Lift : channels.Lift, to.Lift, progress);
            channels.HasLift = to.HasLift;

            // A figure cannot be half turned: it turns when the key is reached.
            channels.IsTurned = from.IsTurned;
        }

        /// <summary>Returns the channels once a key has set its pose, its joints over that, and the rest.</summary>
        private static Channels StateAfter(Channels before, Value key, Rig rig)
        {
            bool hasPose = !key["pose"].IsNone;
            var state = new Channels(rig)
            {
                Joints = hasPose ? JointSet.All : before.Joints,
                X = key["x"].NumberOrNull() ?? before.X,
                Lift = key["lift"].NumberOrNull() ?? before.Lift,
                HasLift = before.HasLift || !key["lift"].IsNone,
                IsTurned = key["turned"].IsNone ? before.IsTurned : key["turned"].Flag,
            };
            (hasPose ? rig.Pose(key["pose"].Text) : before.Angles).CopyTo(state.Angles, 0);
            foreach (RigJoint joint in rig.Joints)
            {
                if (key["joints"][joint.Name].NumberOrNull() is long angle)
                {
                    state.Angles[joint.Index] = angle;
                    state.Joints = state.Joints.With(joint.Index);
                }
            }

            return state;
        }

        /// <summary>Finds the keys on each side of a time, and returns the eased Q16.16 share of the way. The last key holds.</summary>
        private long Locate(long time, out Channels from, out Channels to)
        {
            int next = Math.Max(Track.KeysPassed(_times, time), 1);
            from = _states[next - 1];
            to = _states[Math.Min(next, _states.Length - 1)];
            if (next == _times.Length)
            {
                return 0;
            }

            long start = _times[next - 1];
            return _eases[next].Apply((time - start) * Fixed.One / (_times[next] - start));
        }
    }
}
