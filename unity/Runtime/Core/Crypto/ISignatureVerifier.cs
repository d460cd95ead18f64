namespace Packhouse
{
    /// <summary>Verifies Ed25519 signatures. Implement it to use a library of your own in place of the package's managed code.</summary>
    /// <remarks>It is called from several worker threads at once.</remarks>
    public interface ISignatureVerifier
    {
        /// <summary>Returns whether the key signed the message, in plain Ed25519 (RFC 8032).</summary>
        /// <remarks>A key or a signature that is malformed, or has the wrong length, gives false. It never throws.</remarks>
        bool Verify(byte[] publicKey, byte[] message, byte[] signature);
    }
}
