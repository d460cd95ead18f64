using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>A DSSE envelope: a root, a head or a release envelope. Its payload can be read only by verifying it.</summary>
    internal sealed class SignedFile
    {
        public const int MaxBytes = 16_384;
        private const int MaxSignatures = 32;

        private readonly string _name;
        private readonly string _type;
        private readonly byte[] _payload;
        private readonly List<Signature> _signatures;

        public SignedFile(byte[] bytes, string name)
            : this(Fields.Parse(bytes, name), name)
        {
        }

        public SignedFile(Fields fields, string name)
        {
            _name = name;
            _type = fields.Text("payloadType", TextRule.PayloadType);
            _payload = ReadBase64(fields, "payload");
            _signatures = fields.Children("signatures", signature => new Signature(signature));
            if (_signatures.Count > MaxSignatures)
            {
                throw fields.Malformed("signatures", $"at most {MaxSignatures}");
            }
        }

        /// <summary>Returns those of the keys that have signed.</summary>
        /// <exception cref="InvalidContentException">Fewer than the threshold have, or the file has another type.</exception>
        public HashSet<string> Verify(string type, IEnumerable<string> keys, long threshold, ISignatureVerifier verifier)
        {
            byte[] message = MessageToSign(_type, _payload);
            var signers = new HashSet<string>();
            foreach (Signature signature in _signatures)
            {
                string? signer = keys
                    .OrderBy(key => key != signature.KeyHint)
                    .FirstOrDefault(key => verifier.Verify(Hashes.FromHex(key), message, signature.Bytes));
                if (signer is not null)
                {
                    signers.Add(signer);
                }
            }

            if (signers.Count < threshold)
            {
                throw new InvalidContentException($"{_name} has valid signatures by {signers.Count} trusted keys, and needs {threshold}");
            }

            if (_type != type)
            {
                throw new InvalidContentException($"{_name} has another type: expected {type}");
            }

            return signers;
        }

        /// <summary>Parses the payload. It means nothing unless <see cref="Verify"/> passes.</summary>
        public Fields ReadPayload() => Fields.ParseFormat1(_payload, _name);

        public static byte[] MessageToSign(string type, byte[] payload)
        {
            string prefix = FormattableString.Invariant($"DSSEv1 {Encoding.UTF8.GetByteCount(type)} {type} {payload.Length} ");
            return Encoding.UTF8.GetBytes(prefix).Concat(payload).ToArray();
        }

        /// <summary>Decodes either base64 alphabet, with or without padding.</summary>
        private static byte[] ReadBase64(Fields fields, string key)
        {
            string text = fields.Text(key, TextRule.Any);
            string digits = text.TrimEnd('=').Replace('-', '+').Replace('_', '/');
            if (text.Length - digits.Length > 2 || digits.Length % 4 == 1 || !TextRule.Base64Digits.Allows(digits))
            {
                throw fields.Malformed(key, "base64");
            }

            int paddedLength = (digits.Length + 3) / 4 * 4;
            return Convert.FromBase64String(digits.PadRight(paddedLength, '='));
        }

        private sealed class Signature
        {
            public Signature(Fields fields)
            {
                KeyHint = fields.OptionalText("keyid", TextRule.Any);
                Bytes = ReadBase64(fields, "sig");
            }

            /// <summary>Nothing signs this, so it only says which listed key to try first.</summary>
            public string? KeyHint { get; }

            public byte[] Bytes { get; }
        }
    }
}
