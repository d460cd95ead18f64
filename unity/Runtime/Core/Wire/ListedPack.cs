using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>A pack as the content list describes it: an offered pack, or a pin.</summary>
    internal sealed class ListedPack
    {
        private readonly Dictionary<string, long> _bytesByPlatform;
        private readonly IReadOnlyList<PackPatchRef> _patches;

        public ListedPack(string item, Fields fields)
        {
            Item = item;
            Hash = fields.Text("pack", TextRule.Hash);
            Size = fields.Integer("size");
            _bytesByPlatform = fields.Map("bytes", TextRule.Any, (sizes, platform) => sizes.Integer(platform));
            _patches = PatchRef.ReadAll(fields, patch => new PackPatchRef(patch));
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

        /// <summary>Returns the patches to the pack and its own assets on a platform.</summary>
        public IEnumerable<PackPatchRef> PatchesOn(string platform)
        {
            string key = _bytesByPlatform.ContainsKey(platform) ? platform : "*";
            return _patches.Where(patch => patch.Platform == key);
        }
    }
}
