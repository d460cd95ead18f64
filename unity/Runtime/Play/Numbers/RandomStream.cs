namespace Packhouse.Play
{
    /// <summary>A sequence of random numbers: xorshift128+ with the shifts 23, 17 and 26.</summary>
    /// <remarks>A draw changes the struct, so keep it in a variable or a field that is not readonly.</remarks>
    internal struct RandomStream
    {
        public ulong First;
        public ulong Second;

        public RandomStream(ulong first, ulong second)
        {
            First = first;
            Second = second;
        }

        /// <summary>Returns the next 64 random bits.</summary>
        public ulong Draw()
        {
            ulong mixed = First ^ (First << 23);
            First = Second;
            Second = mixed ^ First ^ (mixed >> 17) ^ (First >> 26);
            return First + Second;
        }

        /// <summary>Draws a number from 0 to one under <paramref name="count"/>, by scaling the generator's high bits.</summary>
        public long Below(long count) => ((long)(Draw() >> 32) * count) >> 32;

        /// <summary>Draws a number between two bounds, both included.</summary>
        public long Between(long low, long high) => low + Below(high - low + 1);

        /// <summary>Returns true <paramref name="odds"/> times in 10,000.</summary>
        public bool Chance(long odds) => Below(Units.PlainOne) < odds;
    }
}
