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
    }
}
