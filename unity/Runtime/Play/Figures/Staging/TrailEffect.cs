using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Draws a ribbon through the places where its anchor has lately been.</summary>
    internal sealed class TrailEffect : IEffect
    {
        // How long one wave of a fluttering trail lasts.
        private const long FlutterTicks = 30;

        private readonly Block _block;
        private readonly Window _window;
        private readonly IAnchor _anchor;
        private readonly long _life;
        private readonly Value _width;
        private readonly Colour _colour;
        private readonly Colour? _endColour;
        private readonly Point _drift;
        private readonly long _flutter;

        public TrailEffect(TimedBehaviour trail, Stage stage)
        {
            _block = trail.Block;
            _window = trail.Window;
            _life = trail["life"].Fallback;
            _width = trail["width"];
            _colour = trail["colour"].Colour;
            _endColour = trail["endColour"].ColourOrNull();
            _drift = trail["drift"].Point;
            _flutter = trail["flutter"].Fallback;
            _anchor = stage.Remembered(trail.Anchor, _life);
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            if (!_window.IsOpen(tick))
            {
                return;
            }

            int first = frame.TrailPoints.Count;
            for (int index = 0; TryAddPoints(frame.TrailPoints, index, tick); index++)
            {
                frame.TrailList.Add(new FigureTrail(_block, frame.TrailPoints.From(first))
                {
                    Width = _width.At(tick),
                    Opacity = _window.Strength(tick),
                    Colour = _colour,
                    EndColour = _endColour,
                });
                first = frame.TrailPoints.Count;
            }
        }

        /// <summary>Adds the path of one of the anchor's places, newest first. Returns false if that was ever missing.</summary>
        private bool TryAddPoints(ReusedList<Point> points, int index, long tick)
        {
            long age = 0;
            for (long pastTick = tick; pastTick >= tick - _life; pastTick--)
            {
                if (!_window.IsOpen(pastTick))
                {
                    continue;
                }

                if (!_anchor.TryPlace(pastTick, index, out Place place))
                {
                    return false;
                }

                points.Add(Drifted(place, age++, tick));
            }

            return true;
        }

        private Point Drifted(in Place place, long age, long tick)
        {
            long life = Math.Max(_life, 1);
            long wave = Trig.Sin(Fixed.FloorDiv((tick - 2 * age) * Units.Turn, FlutterTicks));
            long flutter = Fixed.FloorDiv(_flutter * wave, Fixed.One);
            return place.Point + new Point(Fixed.FloorDiv(place.Facing * _drift.X * age, life), Fixed.FloorDiv((_drift.Y + flutter) * age, life));
        }
    }
}
