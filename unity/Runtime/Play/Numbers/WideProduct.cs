namespace Packhouse.Play
{
    /// <summary>The 128-bit product of two numbers that are not negative. Unlike a BigInteger, it allocates nothing.</summary>
    internal readonly struct WideProduct
    {
        private readonly ulong _high;
        private readonly ulong _low;

        private WideProduct(ulong high, ulong low)
        {
            _high = high;
            _low = low;
        }

        public static WideProduct Of(long a, long b)
        {
            ulong aLow = (uint)a;
            ulong aHigh = (ulong)a >> 32;
            ulong bLow = (uint)b;
            ulong bHigh = (ulong)b >> 32;
            ulong first = aHigh * bLow + ((aLow * bLow) >> 32);
            ulong second = aLow * bHigh + (uint)first;
            return new WideProduct(aHigh * bHigh + (first >> 32) + (second >> 32), (ulong)a * (ulong)b);
        }

        public bool IsAtLeast(WideProduct other) => _high == other._high ? _low >= other._low : _high > other._high;

        /// <summary>Drops from 1 to 63 low bits. What is left must fit in a long.</summary>
        public long ShiftRight(int bits) => (long)((_high << (64 - bits)) | (_low >> bits));

        /// <summary>Divides by a number under 2^63. The quotient must fit in 64 bits.</summary>
        public ulong Divide(ulong divisor, out ulong remainder)
        {
            ulong quotient = 0;
            if (_high == 0)
            {
                quotient = _low / divisor;
                remainder = _low - quotient * divisor;
                return quotient;
            }

            remainder = _high % divisor;
            for (int bit = 63; bit >= 0; bit--)
            {
                remainder = (remainder << 1) | ((_low >> bit) & 1);
                if (remainder >= divisor)
                {
                    remainder -= divisor;
                    quotient |= 1UL << bit;
                }
            }

            return quotient;
        }
    }
}
