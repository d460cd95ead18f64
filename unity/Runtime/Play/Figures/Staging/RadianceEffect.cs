namespace Packhouse.Play.Figures
{
    /// <summary>Draws a glow, a ring or rays, which may pulse, or grow over the window.</summary>
    internal sealed class RadianceEffect : IEffect
    {
        private readonly Block _block;
        private readonly Window _window;
        private readonly IAnchor _anchor;
        private readonly string _style;
        private readonly Value _radius;
        private readonly long _width;
        private readonly Colour _colour;
        private readonly Value _opacity;
        private readonly bool _grows;
        private readonly long _period;

        public RadianceEffect(TimedBehaviour radiance, Stage stage)
        {
            _block = radiance.Block;
            _window = radiance.Window;
            _anchor = stage.Remembered(radiance.Anchor, 0);
            _style = radiance["style"].Text;
            _radius = radiance["radius"];
            _width = radiance["width"].Fallback;
            _colour = radiance["colour"].Colour;
            _opacity = radiance["opacity"];
            _grows = radiance["grows"].Flag;
            _period = radiance["period"].Fallback;
        }

        public void AddTo(FigureFrame frame, long tick)
        {
            if (!_window.IsOpen(tick, out long elapsed))
            {
                return;
            }

            long radius = _radius.At(tick);
            long opacity = Shares.ScaleBy(_opacity.At(tick), _window.Strength(tick));
            long anchorTick = tick;
            if (_period != 0)
            {
                long dimming = Shares.Pulse(tick, _period) * 3 / 5;
                opacity = Shares.ScaleBy(opacity, Shares.Whole - dimming);
            }

            if (_grows)
            {
                // It spreads quickly at first, thins as it goes, and stays where its anchor was when it began.
                long remaining = Shares.Whole - _window.Progress(tick);
                radius = Shares.ScaleBy(radius, Shares.Whole - Shares.ScaleBy(remaining, remaining));
                opacity = Shares.ScaleBy(opacity, remaining);
                anchorTick -= elapsed;
            }

            for (int index = 0; _anchor.TryPlace(anchorTick, index, out Place place); index++)
            {
                frame.RadianceList.Add(new FigureRadiance
                {
                    Block = _block,
                    Style = _style,
                    Centre = place.Point,
                    Radius = radius,
                    Width = _width,
                    Colour = _colour,
                    Opacity = opacity,
                    Grows = _grows,
                });
            }
        }
    }
}
