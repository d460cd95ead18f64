using System;

namespace Packhouse
{
    /// <summary>Names the files on the CDN. A store keeps them under the same paths.</summary>
    internal static class CdnPaths
    {
        public static string Head(string name) => $"h/{name}.json";

        public static string Root(long number) => FormattableString.Invariant($"r/{number}.json");

        public static string List(string hash) => $"i/{hash}.json";

        public static string Patch(string hash) => $"d/{hash}.json";

        public static string Envelope(string hash) => $"e/{hash}.sbe";

        public static string Pack(string hash) => $"p/{hash}.sbp";

        public static string Asset(string hash) => $"b/{hash}.bin";

        public static bool IsAsset(string path) => path.StartsWith("b/", StringComparison.Ordinal);

        /// <summary>Returns the hash in the path of a list, an envelope, a pack or an asset.</summary>
        public static string HashIn(string path) => path.Substring(2, 64);
    }
}
