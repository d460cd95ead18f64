using System;
using System.Linq;
using System.Numerics;
using System.Security.Cryptography;

namespace Packhouse
{
    /// <summary>Verifies Ed25519 signatures in managed code. Threads may share it.</summary>
    /// <remarks>
    /// Where RFC 8032 leaves a choice, or libraries differ, it does as OpenSSL does, like the registry: S must be below the
    /// group's order, R must be canonical, the key need not be, and the equation has no cofactor.
    /// It handles no secret, so it does not run in constant time. Do not build signing on it.
    /// </remarks>
    internal sealed class Ed25519Verifier : ISignatureVerifier
    {
        private const int PointBytes = 32;

        public bool Verify(byte[] publicKey, byte[] message, byte[] signature)
        {
            if (publicKey.Length != PointBytes || signature.Length != 2 * PointBytes)
            {
                return false;
            }

            var s = new BigInteger(signature.AsSpan(PointBytes), isUnsigned: true);
            if (s >= CurvePoint.Order || !CurvePoint.TryDecode(publicKey, out CurvePoint key))
            {
                return false;
            }

            using var sha512 = SHA512.Create();
            sha512.TransformBlock(signature, 0, PointBytes, null, 0);
            sha512.TransformBlock(publicKey, 0, PointBytes, null, 0);
            sha512.TransformFinalBlock(message, 0, message.Length);
            BigInteger challenge = new BigInteger(sha512.Hash, isUnsigned: true) % CurvePoint.Order;

            CurvePoint expectedR = CurvePoint.Combine(s, challenge, key.Negate());
            return signature.AsSpan(0, PointBytes).SequenceEqual(expectedR.Encode());
        }
    }
}
