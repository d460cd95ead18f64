namespace Packhouse.Play
{
    /// <summary>The name of a random stream: ids joined by colons, such as <c>7:map/arena:coin</c>. Only its hash is kept.</summary>
    internal readonly struct StreamName
    {
        private readonly ulong _hash;

        private StreamName(ulong hash) => _hash = hash;

        /// <summary>The FNV-1a hash of the name.</summary>
        public ulong Hash => _hash;

        public static StreamName Of(long firstId) => new(AddNumber(Fnv.Offset, firstId));

        public StreamName Then(long id) => new(AddNumber(Fnv.Add(_hash, ':'), id));

        public StreamName Then(string id) => new(Fnv.Add(Fnv.Add(_hash, ':'), id));

        /// <summary>Returns the stream of this name, before its first draw.</summary>
        public RandomStream Open()
        {
            ulong first = Rehash(_hash);
            return new RandomStream(first, Rehash(first) | 1);
        }

        private static ulong AddNumber(ulong hash, long number) =>
            number < 0 ? AddDigits(Fnv.Add(hash, '-'), (ulong)-number) : AddDigits(hash, (ulong)number);

        private static ulong AddDigits(ulong hash, ulong number)
        {
            if (number >= 10)
            {
                hash = AddDigits(hash, number / 10);
            }

            return Fnv.Add(hash, '0' + number % 10);
        }

        /// <summary>Returns the hash of a number's big-endian bytes.</summary>
        private static ulong Rehash(ulong value)
        {
            ulong hash = Fnv.Offset;
            for (int shift = 56; shift >= 0; shift -= 8)
            {
                hash = Fnv.Add(hash, (byte)(value >> shift));
            }

            return hash;
        }
    }
}
