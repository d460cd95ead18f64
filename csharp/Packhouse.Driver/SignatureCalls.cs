using System;
using System.Diagnostics;
using System.Linq;

namespace Packhouse.Driver
{
    /// <summary>Calls the core's Ed25519.</summary>
    internal static class SignatureCalls
    {
        /// <summary>Verifies each case: a key, a message and a signature. Returns the verdicts, and the time that they took.</summary>
        public static JsonValue Verify(JsonValue request)
        {
            var cases = request["cases"].AsList().Select(DecodeParts).ToList();
            var verifier = new Ed25519Verifier();
            var elapsed = Stopwatch.StartNew();
            var verdicts = cases.Select(parts => JsonValue.Of(verifier.Verify(parts[0], parts[1], parts[2]))).ToList();
            long microseconds = (long)(elapsed.Elapsed.TotalMilliseconds * 1000);
            return new JsonMembers { { "verdicts", verdicts }, { "microseconds", microseconds } }.ToJson();
        }

        private static byte[][] DecodeParts(JsonValue parts) => parts.AsList().Select(part => Convert.FromBase64String(part.AsText())).ToArray();
    }
}
