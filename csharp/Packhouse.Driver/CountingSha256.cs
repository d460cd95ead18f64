using System;
using System.Diagnostics;
using System.Security.Cryptography;
using System.Threading;

namespace Packhouse.Driver
{
    /// <summary>Mono's own SHA-256, with a count of the bytes that it hashes. The benchmark uses it to report hashing apart.</summary>
    /// <remarks>Only Mono lets a program choose what <c>SHA256.Create</c> returns. On .NET the count stays 0.</remarks>
    public sealed class CountingSha256 : SHA256
    {
        private static long _totalBytes;

        private readonly SHA256Managed _inner = new();

        internal static long TotalBytes => Interlocked.Read(ref _totalBytes);

        public override void Initialize() => _inner.Initialize();

        internal static JsonValue Install()
        {
            CryptoConfig.AddAlgorithm(typeof(CountingSha256), "System.Security.Cryptography.SHA256");
            return JsonValue.Null;
        }

        /// <summary>Returns the microseconds that the core takes to hash so many bytes, on one thread.</summary>
        internal static JsonValue Time(long byteCount)
        {
            byte[] bytes = new byte[byteCount];
            var elapsed = Stopwatch.StartNew();
            Hashes.Of(bytes);
            return JsonValue.Of((long)(elapsed.Elapsed.TotalMilliseconds * 1000));
        }

        protected override void HashCore(byte[] array, int ibStart, int cbSize)
        {
            Interlocked.Add(ref _totalBytes, cbSize);
            _inner.TransformBlock(array, ibStart, cbSize, null, 0);
        }

        protected override byte[] HashFinal()
        {
            _inner.TransformFinalBlock(Array.Empty<byte>(), 0, 0);
            return _inner.Hash;
        }
    }
}
