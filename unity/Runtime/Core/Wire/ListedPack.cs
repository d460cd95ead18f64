using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>A pack as the content list describes it: an offered pack, or a pin.</summary>
    internal sealed class ListedPack
    {
        private readonly Dictionary<string, long> _bytesByPlatform;

        public ListedPack(string item, Fields fields)
        {
            Item = item;
            Hash = fields.Text("pack", TextRule.Hash);
            Size = fields.Integer("size");
            _bytesByPlatform = fields.Map("bytes", TextRule.Any, (sizes, platform) => sizes.Integer(platform));
        }

        public string Item { get; }

        public string Hash { get; }

        /// <summary>The length of the pack's own file.</summary>
        public long Size { get; }

        /// <summary>Returns the size of the pack with its own assets, or null if the platform lacks one of them.</summary>
        public long? BytesOn(string platform)
        {
            if (_bytesByPlatform.TryGetValue(platform, out long bytes) || _bytesByPlatform.TryGetValue("*", out bytes))
            {
                return bytes;
            }

            return null;
        }
    }
}
