using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>A compiled document, with the hashes of all that it needs.</summary>
    internal sealed class PackFile
    {
        private readonly Dictionary<string, Dictionary<string, AssetFile>> _assets;

        public PackFile(byte[] bytes)
        {
            var fields = Fields.ParseFormat1(bytes, "the pack");
            Size = bytes.Length;
            Item = fields.Text("item", TextRule.Item);
            Api = fields.Integer("api");
            Document = fields.Child("document").Json;
            Deps = fields.Map("deps", TextRule.Item, (deps, item) => deps.Text(item, TextRule.Hash));
            _assets = fields.Map("assets", TextRule.Any, ReadFilesByPlatform);
        }

        public long Size { get; }

        public string Item { get; }

        public long Api { get; }

        public JsonValue Document { get; }

        /// <summary>The hash of each pack that this one depends on directly, by item.</summary>
        public IReadOnlyDictionary<string, string> Deps { get; }

        /// <summary>Returns each asset's file by name, or null if the platform lacks one.</summary>
        public Dictionary<string, AssetFile>? AssetsOn(string platform)
        {
            var assets = new Dictionary<string, AssetFile>();
            foreach ((string name, Dictionary<string, AssetFile> files) in _assets)
            {
                if (!files.TryGetValue(platform, out AssetFile? file) && !files.TryGetValue("*", out file))
                {
                    return null;
                }

                assets.Add(name, file);
            }

            return assets;
        }

        /// <summary>Returns the size of each distinct asset file by its hash, or null if the platform lacks one.</summary>
        public Dictionary<string, long>? AssetSizesOn(string platform)
        {
            Dictionary<string, AssetFile>? assets = AssetsOn(platform);
            if (assets is null)
            {
                return null;
            }

            var sizes = new Dictionary<string, long>();
            foreach (AssetFile file in assets.Values)
            {
                sizes[file.Hash] = file.Size;
            }

            return sizes;
        }

        private static Dictionary<string, AssetFile> ReadFilesByPlatform(Fields assets, string name) =>
            assets.Map(name, TextRule.Any, (files, platform) => new AssetFile(files.Child(platform)));
    }
}
