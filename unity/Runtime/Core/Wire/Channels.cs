namespace Packhouse
{
    /// <summary>Says which envelopes a phone of each channel accepts.</summary>
    internal static class Channels
    {
        public const string Live = "live";
        private const string Internal = "internal";

        public static bool Accepts(string phoneChannel, string envelopeChannel) =>
            envelopeChannel == Live || envelopeChannel == phoneChannel || phoneChannel == Internal;
    }
}
