namespace Packhouse.Play
{
    /// <summary>The 64-bit FNV-1a hash.</summary>
    internal static class Fnv
    {
        /// <summary>The hash of nothing.</summary>
        public const ulong Offset = 0xCBF29CE484222325;

        private const ulong Prime = 0x100000001B3;

        public static ulong Of(string text) => Add(Offset, text);

        public static ulong Add(ulong hash, ulong value) => (hash ^ value) * Prime;

        /// <summary>Adds a text's UTF-8. It allocates nothing.</summary>
        public static ulong Add(ulong hash, string text)
        {
            for (int index = 0; index < text.Length; index++)
            {
                int code = text[index];
                if (code >= 0x80 && char.IsSurrogatePair(text, index))
                {
                    code = char.ConvertToUtf32(text[index], text[++index]);
                }

                hash = code < 0x80 ? Add(hash, (ulong)code) : AddSequence(hash, (uint)code);
            }

            return hash;
        }

        /// <summary>Adds a character that takes a leading byte, and from one to three bytes of six bits each.</summary>
        private static ulong AddSequence(ulong hash, uint code)
        {
            (uint lead, int shift) = code switch
            {
                < 0x800 => (0xC0u, 6),
                < 0x10000 => (0xE0u, 12),
                _ => (0xF0u, 18),
            };
            hash = Add(hash, lead | code >> shift);
            for (shift -= 6; shift >= 0; shift -= 6)
            {
                hash = Add(hash, 0x80 | (code >> shift & 0x3F));
            }

            return hash;
        }
    }
}
