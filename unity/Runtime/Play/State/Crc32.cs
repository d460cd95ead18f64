namespace Packhouse.Play
{
    /// <summary>The CRC-32 of zlib and PNG, which .NET Standard lacks. It takes a word of 8 bytes at a time.</summary>
    internal static class Crc32
    {
        private const uint Polynomial = 0xEDB88320;
        private const int ByteValues = 256;

        // Entry 256 × N + B is the CRC of the byte B, followed by N zero bytes.
        private static readonly uint[] Table = BuildTable();

        /// <summary>Returns the CRC of the first words of an array, each as 8 little-endian bytes.</summary>
        public static uint Of(long[] words, int count)
        {
            uint[] table = Table;
            uint crc = uint.MaxValue;
            for (int index = 0; index < count; index++)
            {
                uint low = (uint)words[index] ^ crc;
                uint high = (uint)(words[index] >> 32);
                crc = table[7 * ByteValues + (byte)low] ^ table[6 * ByteValues + (byte)(low >> 8)]
                    ^ table[5 * ByteValues + (byte)(low >> 16)] ^ table[4 * ByteValues + (byte)(low >> 24)]
                    ^ table[3 * ByteValues + (byte)high] ^ table[2 * ByteValues + (byte)(high >> 8)]
                    ^ table[ByteValues + (byte)(high >> 16)] ^ table[(byte)(high >> 24)];
            }

            return ~crc;
        }

        private static uint[] BuildTable()
        {
            var table = new uint[sizeof(long) * ByteValues];
            for (uint entry = 0; entry < table.Length; entry++)
            {
                uint crc = entry < ByteValues ? entry : table[entry - ByteValues];
                for (int bit = 0; bit < 8; bit++)
                {
                    crc = (crc & 1) == 0 ? crc >> 1 : (crc >> 1) ^ Polynomial;
                }

                table[entry] = crc;
            }

            return table;
        }
    }
}
