using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Keys one joint over the motions.</summary>
    internal sealed class JointTrack
    {
        private readonly Window _window;
        private readonly int _joint;
        private readonly Track _keys;
        private readonly bool _isAdditive;

        public JointTrack(TimedBehaviour behaviour, Rig rig)
        {
            _window = behaviour.Window;
            _joint = rig.Joint(behaviour["joint"].Text).Index;
            _keys = new Track(behaviour["keys"]);
            _isAdditive = behaviour["additive"].Flag;
        }

        public void Apply(Pose pose, long tick)
        {
            long strength = _window.Strength(tick);
            if (strength == 0)
            {
                return;
            }

            long angle = _keys.Locate(tick - _window.Start).NumberAt(tick);
            long turn = _isAdditive ? angle : angle - pose.Angles[_joint];
            pose.Angles[_joint] += Shares.ScaleBy(turn, strength);
        }
    }

    /// <summary>Eases a figure out of a set pose at the start, and back into it at the end, so that play joins smoothly.</summary>
    internal sealed class Settling
    {
        private readonly long[] _angles;
        private readonly long _enter;
        private readonly long _leave;
        private readonly long _storyLength;
        private readonly bool _returnsToStart;

        public Settling(TimedBehaviour behaviour, Rig rig, long storyLength, bool returnsToStart)
        {
            _angles = rig.Pose(behaviour["pose"].Text);
            _enter = behaviour["enter"].Fallback;
            _leave = behaviour["leave"].Fallback;
            _storyLength = storyLength;
            _returnsToStart = returnsToStart;
        }

        public void Apply(Pose pose, long tick)
        {
            long shareKept = Math.Min(Shares.Ramp(tick, _enter), Shares.Ramp(_storyLength - tick, _leave));
            for (int joint = 0; joint < _angles.Length; joint++)
            {
                pose.Angles[joint] = Angles.Blend(_angles[joint], pose.Angles[joint], shareKept);
            }

            pose.Lift = Shares.ScaleBy(pose.Lift, shareKept);
            if (_returnsToStart)
            {
                pose.X = Shares.ScaleBy(pose.X, shareKept);
            }
        }
    }
}
