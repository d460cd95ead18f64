using System;
using System.Globalization;

namespace Packhouse.Play
{
    /// <summary>An sRGB colour with an alpha, one byte a channel.</summary>
    public readonly struct Colour : IEquatable<Colour>
    {
        private const int FullChannel = 255;

        /// <summary>Makes a colour from its bytes as <c>0xRRGGBBAA</c>.</summary>
        public Colour(uint rgba) => Rgba = rgba;

        private Colour(long red, long green, long blue, long alpha) =>
            Rgba = (uint)((byte)red << 24 | (byte)green << 16 | (byte)blue << 8 | (byte)alpha);

        /// <summary>The four bytes, as <c>0xRRGGBBAA</c>.</summary>
        public uint Rgba { get; }

        /// <summary>Red.</summary>
        public byte R => (byte)(Rgba >> 24);

        /// <summary>Green.</summary>
        public byte G => (byte)(Rgba >> 16);

        /// <summary>Blue.</summary>
        public byte B => (byte)(Rgba >> 8);

        /// <summary>Alpha, where 255 is opaque.</summary>
        public byte A => (byte)Rgba;

        /// <summary>Returns whether two colours are the same.</summary>
        public static bool operator ==(Colour a, Colour b) => a.Equals(b);

        /// <summary>Returns whether two colours differ.</summary>
        public static bool operator !=(Colour a, Colour b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Colour other) => Rgba == other.Rgba;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Colour other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)Rgba;

        /// <summary>Returns the colour as a pack writes it: <c>#rrggbbaa</c>.</summary>
        public override string ToString() => "#" + Rgba.ToString("x8", CultureInfo.InvariantCulture);

        /// <summary>Reads <c>#rrggbbaa</c>, in lower case.</summary>
        internal static bool TryParse(string text, out Colour colour)
        {
            colour = default;
            if (text.Length != "#rrggbbaa".Length || text[0] != '#')
            {
                return false;
            }

            bool isHex = uint.TryParse(text.AsSpan(1), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out uint rgba);
            colour = new Colour(rgba);
            return isHex && colour.ToString() == text;
        }

        /// <summary>Returns the colour that is a Q16.16 share of the way from one to another.</summary>
        internal static Colour Blend(Colour from, Colour to, long share) => new(
            Fixed.Blend(from.R, to.R, share),
            Fixed.Blend(from.G, to.G, share),
            Fixed.Blend(from.B, to.B, share),
            Fixed.Blend(from.A, to.A, share));

        /// <summary>Returns the colour of a surface after paint is put on it. The paint's alpha only thins the paint.</summary>
        internal static Colour PaintedOver(Colour under, Colour paint, long opacity = Units.PlainOne)
        {
            long share = Fixed.FloorDiv(opacity * paint.A * Fixed.One, Units.PlainOne * FullChannel);
            return Blend(under, new Colour(paint.R, paint.G, paint.B, under.A), share);
        }

        /// <summary>Returns the colour with its red, green and blue multiplied by a factor in 1/10000.</summary>
        internal Colour Brightened(long factor) => new(Scale(R, factor), Scale(G, factor), Scale(B, factor), A);

        private static long Scale(byte channel, long factor) => Math.Min(Fixed.ToNearest(channel * factor, Units.PlainOne), FullChannel);
    }
}
