using System;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Works out what a film's camera shows: the current shot, then following, then zooms, pans and shakes.</summary>
    internal sealed class FilmCamera : IEffect
    {
        // The room left around the cast when the film sets no shot.
        private const long Margin = 900;

        // The room that the cast takes up is measured once in this many ticks.
        private const long ExtentStepTicks = 3;

        private readonly TimedBehaviour[] _shots;
        private readonly CameraMove[] _moves;
        private readonly FilmView _wholeStage;

        public FilmCamera(Stage stage, long storyLength)
        {
            _shots = stage.Behaviours["shot"].ToArray();
            _moves = stage.Behaviours["shot-move"].Select(move => new CameraMove(move, stage)).ToArray();
            bool alwaysHasShot = _shots.Any(shot => shot.Window.IsOpen(0) && shot.Window.Duration is null);
            if (!alwaysHasShot)
            {
                _wholeStage = WholeStageView(stage.Cast, storyLength);
            }
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            FilmView view = ShotView(tick);
            foreach (CameraMove move in _moves)
            {
                view = move.Follow(view, tick);
            }

            foreach (CameraMove move in _moves)
            {
                view = move.ZoomPanAndShake(view, tick);
            }

            frame.View = view;
        }

        /// <summary>Returns a view that holds everything that the cast does, from start to end.</summary>
        private static FilmView WholeStageView(Cast cast, long storyLength)
        {
            long left = long.MaxValue;
            long right = long.MinValue;
            long top = long.MinValue;
            for (long tick = 0; tick < storyLength + ExtentStepTicks; tick += ExtentStepTicks)
            {
                foreach (FigureBone bone in cast.Actors.SelectMany(actor => actor.Body(Math.Min(tick, storyLength)).BoneArray))
                {
                    if (!bone.IsSevered)
                    {
                        left = Math.Min(left, bone.End.X - bone.Joint.Radius);
                        right = Math.Max(right, bone.End.X + bone.Joint.Radius);
                        top = Math.Max(top, bone.End.Y + bone.Joint.Radius);
                    }
                }
            }

            if (left > right)
            {
                (left, right, top) = (0, 0, 0);
            }

            long widthForHeight = Fixed.FloorDiv((top + 2 * Margin) * FilmView.ScreenWidth, FilmView.ScreenHeight);
            var centre = new Point(Fixed.FloorDiv(left + right, 2), Fixed.FloorDiv(top, 2) + Margin / 4);
            return new FilmView(centre, Math.Max(right - left + 2 * Margin, widthForHeight), 0);
        }

        /// <summary>Returns the view of the active shot that started last. Of two that start together, the later block wins.</summary>
        private FilmView ShotView(long tick)
        {
            TimedBehaviour? current = null;
            foreach (TimedBehaviour shot in _shots)
            {
                if (shot.Window.IsOpen(tick) && (current is null || shot.Window.Start >= current.Window.Start))
                {
                    current = shot;
                }
            }

            return current is null ? _wholeStage : new FilmView(current["centre"].Point, current["width"].At(tick), current["roll"].At(tick));
        }
    }
}
