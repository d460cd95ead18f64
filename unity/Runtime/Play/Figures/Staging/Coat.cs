using System;

namespace Packhouse.Play.Figures
{
    /// <summary>One material: flat layers of colour, and then a colour that may have a pattern and may move in a wave.</summary>
    internal sealed class Coat
    {
        // How far a sweep travels in a cycle, and how far its band reaches to each side.
        private const long SweepRange = 1600;
        private const long SweepBand = 200;

        // It ends on the colour that it starts with, so that it cycles smoothly.
        private static readonly Colour[] Rainbow =
        {
            new(0xFF4D4DFF), new(0xFFD23FFF), new(0x3DDC84FF), new(0x3FD0FFFF), new(0x6A6AFFFF), new(0xFF5DE1FF), new(0xFF4D4DFF),
        };

        private readonly Window _window;
        private readonly Layer[] _layers;
        private readonly Value _opacity;
        private readonly Colour? _colour;
        private readonly Value _amount;
        private readonly JointSet _joints;
        private readonly Pattern _pattern;
        private readonly long _spacing;
        private readonly long _share;
        private readonly Wave _wave;
        private readonly long _period;

        // These are for the tick of the last update.
        private long _amountNow;
        private long _waveNow;

        public Coat(TimedBehaviour coat, Rig rig)
        {
            _window = coat.Window;
            _layers = Array.ConvertAll(coat["layers"].Items, layer => new Layer(layer, rig));
            _opacity = coat["opacity"];
            _colour = coat["colour"].ColourOrNull();
            _amount = coat["amount"];
            _joints = rig.JointsIn(coat["joints"]);
            _spacing = Math.Max(coat["spacing"].Fallback, 2);
            _share = Math.Max(coat["share"].Fallback, 1);
            _period = Math.Max(coat["period"].Fallback, 1);
            Outline = coat["outline"].ColourOrNull();
            _pattern = coat["pattern"].Text switch
            {
                "stripes" => Pattern.Stripes,
                "gradient" => Pattern.Gradient,
                "speckle" => Pattern.Speckle,
                _ => Pattern.Plain,
            };
            _wave = coat["wave"].Text switch
            {
                "pulse" => Wave.Pulse,
                "sweep" => Wave.Sweep,
                "rainbow" => Wave.Rainbow,
                _ => Wave.Still,
            };
        }

        private enum Pattern
        {
            Plain,
            Stripes,
            Gradient,
            Speckle,
        }

        private enum Wave
        {
            Still,
            Pulse,
            Sweep,
            Rainbow,
        }

        /// <summary>Whether its window was open at the last update.</summary>
        public bool IsOn { get; private set; }

        public Colour? Outline { get; }

        public long OpacityAt(long tick) => _opacity.At(tick);

        /// <summary>Works out all that depends on the tick and not on the point that is painted.</summary>
        public void Update(long tick)
        {
            IsOn = _window.IsOpen(tick);
            if (!IsOn)
            {
                return;
            }

            long strength = _window.Strength(tick);
            foreach (Layer layer in _layers)
            {
                layer.Update(tick, strength);
            }

            _amountNow = Shares.ScaleBy(_amount.At(tick), strength);

            // This is a pulse's cover, the centre of a sweep's band, or a rainbow's phase.
            _waveNow = _wave switch
            {
                Wave.Pulse => Shares.Pulse(tick, _period),
                Wave.Sweep => tick % _period * SweepRange / _period - SweepBand,
                Wave.Rainbow => tick * Fixed.One / _period,
                _ => 0,
            };
        }

        public Colour PaintOver(Colour colour, long along, RigJoint? joint)
        {
            foreach (Layer layer in _layers)
            {
                colour = layer.PaintOver(colour, joint);
            }

            if (_colour is not Colour paint || !Covers(_joints, joint))
            {
                return colour;
            }

            long cover = Shares.ScaleBy(PatternCover(along), WaveCover(along));
            return Colour.PaintedOver(colour, _wave == Wave.Rainbow ? RainbowAt(along) : paint, Shares.ScaleBy(_amountNow, cover));
        }

        private static bool Covers(JointSet joints, RigJoint? joint) => joint is null || joints.Has(joint.Index);

        private long PatternCover(long along)
        {
            switch (_pattern)
            {
                case Pattern.Gradient:
                    long position = Fixed.FloorDiv(along * Shares.Whole, _spacing);
                    return Fixed.Clamp(Fixed.FloorDiv((position - Shares.Whole + _share) * Shares.Whole, _share), 0, Shares.Whole);
                case Pattern.Stripes:
                    return Fixed.FloorMod(along, _spacing) * Shares.Whole < _share * _spacing ? Shares.Whole : 0;
                case Pattern.Speckle:
                    ulong speck = StreamName.Of(Fixed.FloorDiv(2 * along, _spacing)).Then("speckle").Hash;
                    return (long)(speck % Units.PlainOne) < _share ? Shares.Whole : 0;
                default:
                    return Shares.Whole;
            }
        }

        private long WaveCover(long along) => _wave switch
        {
            Wave.Pulse => _waveNow,
            Wave.Sweep => Math.Max(0, Shares.Whole - Fixed.Abs(along - _waveNow) * Shares.Whole / SweepBand),
            _ => Shares.Whole,
        };

        private Colour RainbowAt(long along)
        {
            long phase = Fixed.FloorMod(_waveNow - Fixed.FloorDiv(along * Fixed.One, SweepRange), Fixed.One);
            long position = phase * (Rainbow.Length - 1);
            long index = position / Fixed.One;
            return Colour.Blend(Rainbow[index], Rainbow[index + 1], position % Fixed.One);
        }

        private sealed class Layer
        {
            private readonly Colour _colour;
            private readonly Value _amount;
            private readonly bool _multiplies;
            private readonly bool _adds;
            private readonly JointSet _joints;
            private long _amountNow;

            public Layer(Value fields, Rig rig)
            {
                _colour = fields["colour"].Colour;
                _amount = fields["amount"];
                _multiplies = fields["blend"].Text == "multiply";
                _adds = fields["blend"].Text == "add";
                _joints = rig.JointsIn(fields["joints"]);
            }

            public void Update(long tick, long strength) => _amountNow = Shares.ScaleBy(_amount.At(tick), strength);

            public Colour PaintOver(Colour under, RigJoint? joint)
            {
                if (!Covers(_joints, joint))
                {
                    return under;
                }

                uint rgba = Mix(under.R, _colour.R) << 24 | Mix(under.G, _colour.G) << 16 | Mix(under.B, _colour.B) << 8 | _colour.A;
                return Colour.PaintedOver(under, new Colour(rgba), _amountNow);
            }

            private uint Mix(uint lower, uint upper)
            {
                if (_multiplies)
                {
                    return lower * upper / byte.MaxValue;
                }

                return _adds ? Math.Min(lower + upper, byte.MaxValue) : upper;
            }
        }
    }
}
