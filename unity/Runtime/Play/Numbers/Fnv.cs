using System.Text;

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

        /// <summary>Adds a text's UTF-8. It allocates only if the text is not ASCII, as every id is.</summary>
        public static ulong Add(ulong hash, string text)
        {
            for (int index = 0; index < text.Length; index++)
            {
                if (text[index] > sbyte.MaxValue)
                {
                    return Add(hash, Encoding.UTF8.GetBytes(text.Substring(index)));
                }

                hash = Add(hash, text[index]);
            }

            return hash;
        }

        private static ulong Add(ulong hash, byte[] bytes)
        {
            foreach (byte value in bytes)
            {
                hash = Add(hash, value);
            }

            return hash;
        }
    }
}
