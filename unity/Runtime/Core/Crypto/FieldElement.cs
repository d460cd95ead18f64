using System.Numerics;

namespace Packhouse
{
    /// <summary>An integer modulo 2^255 − 19, as ten limbs of 26 and 25 bits in turn, lowest first.</summary>
    /// <remarks>
    /// Only a product carries between limbs. The sums inside a product stay within 63 bits as long as each factor is made
    /// of at most three products, added or subtracted.
    /// </remarks>
    internal readonly struct FieldElement
    {
        public static readonly BigInteger Prime = (BigInteger.One << 255) - 19;

        private const int LimbCount = 10;
        private const long Low26 = (1 << 26) - 1;
        private const long Low25 = (1 << 25) - 1;

        private readonly int _0, _1, _2, _3, _4, _5, _6, _7, _8, _9;

        private FieldElement(long l0, long l1, long l2, long l3, long l4, long l5, long l6, long l7, long l8, long l9)
        {
            (_0, _1, _2, _3, _4) = ((int)l0, (int)l1, (int)l2, (int)l3, (int)l4);
            (_5, _6, _7, _8, _9) = ((int)l5, (int)l6, (int)l7, (int)l8, (int)l9);
        }

        public static FieldElement operator +(in FieldElement a, in FieldElement b) => new(
            a._0 + b._0, a._1 + b._1, a._2 + b._2, a._3 + b._3, a._4 + b._4,
            a._5 + b._5, a._6 + b._6, a._7 + b._7, a._8 + b._8, a._9 + b._9);

        public static FieldElement operator -(in FieldElement a, in FieldElement b) => new(
            a._0 - b._0, a._1 - b._1, a._2 - b._2, a._3 - b._3, a._4 - b._4,
            a._5 - b._5, a._6 - b._6, a._7 - b._7, a._8 - b._8, a._9 - b._9);

        // This is long multiplication, written out because a signature takes some 4,000 of them.
        public static FieldElement operator *(in FieldElement a, in FieldElement b)
        {
            long a0 = a._0, a1 = a._1, a2 = a._2, a3 = a._3, a4 = a._4, a5 = a._5, a6 = a._6, a7 = a._7, a8 = a._8, a9 = a._9;

            // Two odd limbs each begin half a bit late, so their product counts twice.
            long twice1 = 2 * a1, twice3 = 2 * a3, twice5 = 2 * a5, twice7 = 2 * a7, twice9 = 2 * a9;

            // What passes 2^255 wraps around, times 19.
            long wrapped1 = 19L * b._1, wrapped2 = 19L * b._2, wrapped3 = 19L * b._3, wrapped4 = 19L * b._4, wrapped5 = 19L * b._5;
            long wrapped6 = 19L * b._6, wrapped7 = 19L * b._7, wrapped8 = 19L * b._8, wrapped9 = 19L * b._9;

            long sum0 = a0 * b._0 + twice1 * wrapped9 + a2 * wrapped8 + twice3 * wrapped7 + a4 * wrapped6
                + twice5 * wrapped5 + a6 * wrapped4 + twice7 * wrapped3 + a8 * wrapped2 + twice9 * wrapped1;
            long sum1 = a0 * b._1 + a1 * b._0 + a2 * wrapped9 + a3 * wrapped8 + a4 * wrapped7
                + a5 * wrapped6 + a6 * wrapped5 + a7 * wrapped4 + a8 * wrapped3 + a9 * wrapped2;
            long sum2 = a0 * b._2 + twice1 * b._1 + a2 * b._0 + twice3 * wrapped9 + a4 * wrapped8
                + twice5 * wrapped7 + a6 * wrapped6 + twice7 * wrapped5 + a8 * wrapped4 + twice9 * wrapped3;
            long sum3 = a0 * b._3 + a1 * b._2 + a2 * b._1 + a3 * b._0 + a4 * wrapped9
                + a5 * wrapped8 + a6 * wrapped7 + a7 * wrapped6 + a8 * wrapped5 + a9 * wrapped4;
            long sum4 = a0 * b._4 + twice1 * b._3 + a2 * b._2 + twice3 * b._1 + a4 * b._0
                + twice5 * wrapped9 + a6 * wrapped8 + twice7 * wrapped7 + a8 * wrapped6 + twice9 * wrapped5;
            long sum5 = a0 * b._5 + a1 * b._4 + a2 * b._3 + a3 * b._2 + a4 * b._1
                + a5 * b._0 + a6 * wrapped9 + a7 * wrapped8 + a8 * wrapped7 + a9 * wrapped6;
            long sum6 = a0 * b._6 + twice1 * b._5 + a2 * b._4 + twice3 * b._3 + a4 * b._2
                + twice5 * b._1 + a6 * b._0 + twice7 * wrapped9 + a8 * wrapped8 + twice9 * wrapped7;
            long sum7 = a0 * b._7 + a1 * b._6 + a2 * b._5 + a3 * b._4 + a4 * b._3
                + a5 * b._2 + a6 * b._1 + a7 * b._0 + a8 * wrapped9 + a9 * wrapped8;
            long sum8 = a0 * b._8 + twice1 * b._7 + a2 * b._6 + twice3 * b._5 + a4 * b._4
                + twice5 * b._3 + a6 * b._2 + twice7 * b._1 + a8 * b._0 + twice9 * wrapped9;
            long sum9 = a0 * b._9 + a1 * b._8 + a2 * b._7 + a3 * b._6 + a4 * b._5
                + a5 * b._4 + a6 * b._3 + a7 * b._2 + a8 * b._1 + a9 * b._0;

            sum1 += sum0 >> 26;
            sum2 += sum1 >> 25;
            sum3 += sum2 >> 26;
            sum4 += sum3 >> 25;
            sum5 += sum4 >> 26;
            sum6 += sum5 >> 25;
            sum7 += sum6 >> 26;
            sum8 += sum7 >> 25;
            sum9 += sum8 >> 26;
            long lowest = (sum0 & Low26) + 19 * (sum9 >> 25);
            return new FieldElement(
                lowest & Low26, (sum1 & Low25) + (lowest >> 26), sum2 & Low26, sum3 & Low25, sum4 & Low26,
                sum5 & Low25, sum6 & Low26, sum7 & Low25, sum8 & Low26, sum9 & Low25);
        }

        /// <summary>Returns the element of a number's lowest 255 bits.</summary>
        public static FieldElement From(BigInteger number)
        {
            long[] limbs = new long[LimbCount];
            for (int index = 0; index < LimbCount; index++)
            {
                int bits = BitsOfLimb(index);
                limbs[index] = (long)(number & ((1 << bits) - 1));
                number >>= bits;
            }

            return new FieldElement(limbs[0], limbs[1], limbs[2], limbs[3], limbs[4], limbs[5], limbs[6], limbs[7], limbs[8], limbs[9]);
        }

        /// <summary>Returns this element as a number from 0 to the prime less 1.</summary>
        public BigInteger ToInteger()
        {
            int[] limbs = { _0, _1, _2, _3, _4, _5, _6, _7, _8, _9 };
            BigInteger number = 0;
            for (int index = LimbCount - 1; index >= 0; index--)
            {
                number = (number << BitsOfLimb(index)) + limbs[index];
            }

            return (number % Prime + Prime) % Prime;
        }

        public FieldElement Invert() => Power(Prime - 2);

        public FieldElement Power(BigInteger exponent)
        {
            FieldElement result = From(1);
            foreach (byte digit in exponent.ToByteArray(isUnsigned: true, isBigEndian: true))
            {
                for (int mask = 0x80; mask > 0; mask >>= 1)
                {
                    result *= result;
                    if ((digit & mask) != 0)
                    {
                        result *= this;
                    }
                }
            }

            return result;
        }

        private static int BitsOfLimb(int index) => 26 - index % 2;
    }
}
