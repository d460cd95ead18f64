namespace Packhouse.Play.Figures
{
    /// <summary>Raises a see-through copy of a figure. It starts in its actor's pose, and is in its own by half time.</summary>
    internal sealed class GhostEffect : IEffect
    {
        private readonly TimedBehaviour _ghost;
        private readonly Actor _actor;
        private readonly long[] _ownAngles;
        private readonly long[] _angles;
        private readonly FigureBody _body;

        public GhostEffect(TimedBehaviour ghost, Stage stage)
        {
            _ghost = ghost;
            _actor = stage.Cast.ActorOf(ghost);
            _ownAngles = stage.Playback.Rig.Pose(ghost["pose"].Text);
            _angles = new long[_ownAngles.Length];
            _body = new FigureBody(stage.Playback.Rig);
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            Window window = _ghost.Window;
            if (!window.IsOpen(tick))
            {
                return;
            }

            FigureBody origin = _actor.Body(window.Start);
            long progress = window.Progress(tick);
            long share = Shares.Ramp(2 * progress, Shares.Whole);
            for (int joint = 0; joint < _angles.Length; joint++)
            {
                _angles[joint] = Angles.Blend(origin.AngleArray[joint], _ownAngles[joint], share);
            }

            long lift = origin.Lift + Shares.ScaleBy(_ghost["rise"].Fallback, progress);
            _body.Stand(_angles, origin.BoneArray[0].Start.X, lift, origin.Facing);
            frame.GhostList.Add(new FigureGhost
            {
                Block = _ghost.Block,
                Body = _body,
                Colour = _ghost["colour"].ColourOrNull(),
                HasHalo = _ghost["halo"].Flag,
                Opacity = window.Strength(tick),
            });
        }
    }
}
