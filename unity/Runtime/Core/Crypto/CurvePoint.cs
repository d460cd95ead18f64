using System;
using System.Globalization;
using System.Numerics;

namespace Packhouse
{
    /// <summary>A point of edwards25519, in extended coordinates. The formulas and their letters are those of RFC 8032, 5.1.</summary>
    internal readonly struct CurvePoint
    {
        /// <summary>The order of the base point, which the RFC calls L.</summary>
        public static readonly BigInteger Order =
            (BigInteger.One << 252) + BigInteger.Parse("27742317777372353535851937790883648493", CultureInfo.InvariantCulture);

        private const int EncodedBytes = 32;
        private const int SignBit = 0x80;
        private const int WindowBits = 4;
        private const int WindowSize = 1 << WindowBits;

        private static readonly FieldElement Zero = FieldElement.From(0);
        private static readonly FieldElement One = FieldElement.From(1);
        private static readonly FieldElement D = (Zero - FieldElement.From(121665)) * FieldElement.From(121666).Invert();
        private static readonly FieldElement TwiceD = D * FieldElement.From(2);
        private static readonly FieldElement RootOfMinusOne = FieldElement.From(2).Power((FieldElement.Prime - 1) / 4);
        private static readonly CurvePoint[] BaseMultiples = FindBasePoint().Multiples();

        private readonly FieldElement _x, _y, _z, _t;

        private CurvePoint(in FieldElement x, in FieldElement y, in FieldElement z, in FieldElement t)
        {
            _x = x;
            _y = y;
            _z = z;
            _t = t;
        }

        public static CurvePoint Identity => new(Zero, One, One, Zero);

        /// <summary>Decodes 32 bytes, or returns false if they name no point of the curve.</summary>
        public static bool TryDecode(byte[] encoded, out CurvePoint point)
        {
            bool isXOdd = (encoded[EncodedBytes - 1] & SignBit) != 0;
            var y = FieldElement.From(new BigInteger(encoded, isUnsigned: true));
            return TryFromY(y, isXOdd, out point);
        }

        /// <summary>Returns <c>baseScalar × B + scalar × point</c>, where B is the base point. Both scalars are below 2^256.</summary>
        public static CurvePoint Combine(BigInteger baseScalar, BigInteger scalar, in CurvePoint point)
        {
            byte[] baseDigits = ToBytes(baseScalar);
            byte[] digits = ToBytes(scalar);
            CurvePoint[] multiples = point.Multiples();
            CurvePoint sum = Identity;
            for (int bit = 8 * EncodedBytes - WindowBits; bit >= 0; bit -= WindowBits)
            {
                for (int count = 0; count < WindowBits; count++)
                {
                    sum = sum.Twice();
                }

                sum = sum.Add(BaseMultiples[WindowAt(baseDigits, bit)]);
                sum = sum.Add(multiples[WindowAt(digits, bit)]);
            }

            return sum;
        }

        public CurvePoint Negate() => new(Zero - _x, _y, _z, Zero - _t);

        /// <summary>Returns the canonical 32 bytes of this point.</summary>
        public byte[] Encode()
        {
            FieldElement inverseZ = _z.Invert();
            byte[] encoded = ToBytes((_y * inverseZ).ToInteger());
            if (!(_x * inverseZ).ToInteger().IsEven)
            {
                encoded[EncodedBytes - 1] |= SignBit;
            }

            return encoded;
        }

        private static bool TryFromY(in FieldElement y, bool isXOdd, out CurvePoint point)
        {
            FieldElement u = y * y - One;
            FieldElement v = D * y * y + One;
            FieldElement vCubed = v * v * v;
            FieldElement x = u * vCubed * (u * vCubed * vCubed * v).Power((FieldElement.Prime - 5) / 8);
            if (!(v * x * x - u).ToInteger().IsZero)
            {
                x *= RootOfMinusOne;
            }

            point = new CurvePoint(x, y, One, x * y);
            if (x.ToInteger().IsEven == isXOdd)
            {
                point = point.Negate();
            }

            return (v * x * x - u).ToInteger().IsZero;
        }

        private static CurvePoint FindBasePoint()
        {
            FieldElement y = FieldElement.From(4) * FieldElement.From(5).Invert();
            _ = TryFromY(y, isXOdd: false, out CurvePoint point);
            return point;
        }

        private static int WindowAt(byte[] scalar, int bit) => (scalar[bit / 8] >> (bit % 8)) % WindowSize;

        private static byte[] ToBytes(BigInteger number)
        {
            byte[] bytes = number.ToByteArray(isUnsigned: true);
            Array.Resize(ref bytes, EncodedBytes);
            return bytes;
        }

        /// <summary>Returns this point times 0, 1, 2 and so on, for each value of a window.</summary>
        private CurvePoint[] Multiples()
        {
            var multiples = new CurvePoint[WindowSize];
            multiples[0] = Identity;
            for (int factor = 1; factor < WindowSize; factor++)
            {
                multiples[factor] = Add(multiples[factor - 1]);
            }

            return multiples;
        }

        private CurvePoint Add(in CurvePoint other)
        {
            FieldElement a = (_y - _x) * (other._y - other._x);
            FieldElement b = (_y + _x) * (other._y + other._x);
            FieldElement c = _t * TwiceD * other._t;
            FieldElement d = (_z + _z) * other._z;
            FieldElement e = b - a;
            FieldElement f = d - c;
            FieldElement g = d + c;
            FieldElement h = b + a;
            return new CurvePoint(e * f, g * h, f * g, e * h);
        }

        private CurvePoint Twice()
        {
            FieldElement a = _x * _x;
            FieldElement b = _y * _y;
            FieldElement c = (_z + _z) * _z;
            FieldElement sum = _x + _y;
            FieldElement h = a + b;
            FieldElement e = h - sum * sum;
            FieldElement g = a - b;
            FieldElement f = c + g;
            return new CurvePoint(e * f, g * h, f * g, e * h);
        }
    }
}
