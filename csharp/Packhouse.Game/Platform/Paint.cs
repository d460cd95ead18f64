using System;
using System.Runtime.InteropServices;

namespace Packhouse.Game
{
    /// <summary>A colour, laid out as SDL's.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct Paint
    {
        public static readonly Paint White = new(0xffffffff);
        public static readonly Paint Black = new(0x000000ff);
        public static readonly Paint Ink = new(0x14121fff);
        public static readonly Paint Amber = new(0xffc22eff);
        public static readonly Paint Red = new(0xff3b47ff);
        public static readonly Paint Green = new(0x4ce07aff);
        public static readonly Paint Iron = new(0x464d66ff);
        public static readonly Paint Steel = new(0xc3ccdcff);

        private readonly byte _red;
        private readonly byte _green;
        private readonly byte _blue;
        private readonly byte _alpha;

        /// <summary>Makes a colour from 0xRRGGBBAA.</summary>
        public Paint(uint rgba)
            : this((byte)(rgba >> 24), (byte)(rgba >> 16), (byte)(rgba >> 8), (byte)rgba)
        {
        }

        private Paint(float red, float green, float blue, float alpha)
        {
            _red = ToByte(red);
            _green = ToByte(green);
            _blue = ToByte(blue);
            _alpha = ToByte(alpha);
        }

        public bool IsLight => Brightness > 128;

        public bool IsOpaque => _alpha == 255;

        public bool IsInvisible => _alpha == 0;

        private float Brightness => 0.3f * _red + 0.59f * _green + 0.11f * _blue;

        public static implicit operator Paint(Play.Colour colour) => new(colour.Rgba);

        /// <summary>Returns the colour that is this share of the way to another. It keeps its opacity.</summary>
        public Paint Mix(Paint other, float share) =>
            new(_red + (other._red - _red) * share, _green + (other._green - _green) * share, _blue + (other._blue - _blue) * share, _alpha);

        /// <summary>Returns the colour that is this share of the way to another, in opacity too.</summary>
        public Paint Blend(Paint other, float share)
        {
            Paint mixed = Mix(other, share);
            return new Paint(mixed._red, mixed._green, mixed._blue, _alpha + (other._alpha - _alpha) * share);
        }

        public Paint Lighten(float share) => Mix(White, share);

        public Paint Darken(float share) => Mix(Black, share);

        public Paint Fade(float opacity) => new(_red, _green, _blue, _alpha * opacity);

        /// <summary>Returns this colour at a saturation: 0 is grey, and 1 changes nothing.</summary>
        public Paint Saturate(float saturation) => Mix(new Paint(Brightness, Brightness, Brightness, 255), 1 - saturation);

        private static byte ToByte(float channel) => (byte)Math.Clamp(channel + 0.5f, 0, 255);
    }
}
