using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Zooms, pans or shakes the shot, or draws it towards the block's anchor.</summary>
    internal sealed class CameraMove
    {
        // A camera that follows something averages this many of its past positions, a third of the lag apart.
        private const int FollowSamples = 7;

        private readonly Window _window;
        private readonly IAnchor _subject;
        private readonly Value _follow;
        private readonly long _lag;
        private readonly Track? _zoom;
        private readonly Track? _pan;
        private readonly Value _shake;
        private readonly long _shakePeriod;
        private readonly StreamName _stream;

        public CameraMove(TimedBehaviour move, Stage stage)
        {
            _window = move.Window;
            _follow = move["follow"];
            _lag = move["lag"].Fallback;
            _subject = stage.Remembered(move.Anchor, TicksBack(FollowSamples - 1));
            _zoom = move["zoom"].TrackOrNull();
            _pan = move["pan"].TrackOrNull();
            _shake = move["shake"];
            _shakePeriod = Math.Max(move["period"].Fallback, 1);
            _stream = StreamName.Of(stage.Playback.Seed).Then(move.Id);
        }

        /// <summary>Returns the view with its centre pulled towards the mean of where the anchor has been.</summary>
        public FilmView Follow(FilmView view, long tick)
        {
            long pull = Shares.ScaleBy(_follow.At(tick), _window.Strength(tick));
            if (pull == 0)
            {
                return view;
            }

            Point total = default;
            long count = 0;
            for (int sample = 0; sample < FollowSamples; sample++)
            {
                for (int index = 0; _subject.TryPlace(Math.Max(0, tick - TicksBack(sample)), index, out Place place); index++)
                {
                    total += place.Point;
                    count++;
                }
            }

            if (count == 0)
            {
                return view;
            }

            var mean = new Point(Fixed.FloorDiv(total.X, count), Fixed.FloorDiv(total.Y, count));
            return new FilmView(Shares.Between(view.Centre, mean, pull), view.Width, view.Roll);
        }

        public FilmView ZoomPanAndShake(FilmView view, long tick)
        {
            if (!_window.IsOpen(tick))
            {
                return view;
            }

            long elapsed = tick - _window.Start;
            long strength = _window.Strength(tick);
            long width = view.Width;
            if (_zoom is not null)
            {
                long zoom = Shares.Whole + Shares.ScaleBy(_zoom.Locate(elapsed).NumberAt(tick) - Shares.Whole, strength);
                width = width * Shares.Whole / Math.Max(1, zoom);
            }

            Point centre = view.Centre + ShakeOffset(tick, elapsed);
            if (_pan is not null)
            {
                centre += Shares.ScaleBy(_pan.Locate(elapsed).Point, strength);
            }

            return new FilmView(centre, width, view.Roll);
        }

        private long TicksBack(int sample) => _lag * sample / 3;

        /// <summary>Returns an offset that dies away over the window, in a random direction that changes once a period.</summary>
        private Point ShakeOffset(long tick, long elapsed)
        {
            long size = Shares.ScaleBy(_shake.At(tick), Shares.Whole - _window.Progress(tick));
            if (size == 0)
            {
                return default;
            }

            RandomStream random = _stream.Then(elapsed / _shakePeriod).Open();
            return Trig.Rotate(size, 0, random.Below(Units.Turn));
        }
    }
}
