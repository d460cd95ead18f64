using System;
using System.IO;
using System.Security.Cryptography;
using System.Text;

namespace Packhouse
{
    /// <summary>Makes SHA-256 hashes and random ids, as lower-case hex.</summary>
    internal static class Hashes
    {
        private const string HexDigits = "0123456789abcdef";

        public static string Of(byte[] bytes, int start = 0)
        {
            using var sha256 = SHA256.Create();
            return ToHex(sha256.ComputeHash(bytes, start, bytes.Length - start));
        }

        public static string Of(string text) => Of(Encoding.UTF8.GetBytes(text));

        /// <summary>Hashes the rest of a stream, a piece at a time.</summary>
        public static string Of(Stream stream)
        {
            using var sha256 = SHA256.Create();
            byte[] buffer = System.Buffers.ArrayPool<byte>.Shared.Rent(64 * 1024);
            int count;
            while ((count = stream.Read(buffer, 0, buffer.Length)) > 0)
            {
                sha256.TransformBlock(buffer, 0, count, null, 0);
            }

            sha256.TransformFinalBlock(buffer, 0, 0);
            System.Buffers.ArrayPool<byte>.Shared.Return(buffer);
            return ToHex(sha256.Hash);
        }

        public static string RandomId(int byteCount = 8)
        {
            byte[] bytes = new byte[byteCount];
            using var random = RandomNumberGenerator.Create();
            random.GetBytes(bytes);
            return ToHex(bytes);
        }

        public static string ToHex(byte[] bytes)
        {
            var hex = new StringBuilder(2 * bytes.Length);
            foreach (byte value in bytes)
            {
                hex.Append(HexDigits[value / 16]).Append(HexDigits[value % 16]);
            }

            return hex.ToString();
        }

        public static byte[] FromHex(string hex)
        {
            byte[] bytes = new byte[hex.Length / 2];
            for (int index = 0; index < bytes.Length; index++)
            {
                bytes[index] = Convert.ToByte(hex.Substring(2 * index, 2), 16);
            }

            return bytes;
        }
    }
}
