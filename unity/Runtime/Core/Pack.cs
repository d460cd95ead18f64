using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>A verified pack that is ready for the game. It is immutable.</summary>
    public sealed class Pack
    {
        private readonly Dictionary<string, PackAsset> _assets = new();
        private readonly Dictionary<string, Pack> _dependencies = new();

        private Pack(string hash, PackFile file)
        {
            Hash = hash;
            Item = file.Item;
            Document = file.Document;
        }

        /// <summary>The item, such as <c>map/tiny-arena</c>.</summary>
        public string Item { get; }

        /// <summary>The hash that is this pack's identity.</summary>
        public string Hash { get; }

        /// <summary>The compiled document. A value that equals its default in the engine profile is left out.</summary>
        public JsonValue Document { get; }

        /// <summary>This platform's file of each asset, by the name that the document uses.</summary>
        public IReadOnlyDictionary<string, PackAsset> Assets => _assets;

        /// <summary>The packs that this one depends on directly, by item.</summary>
        public IReadOnlyDictionary<string, Pack> Dependencies => _dependencies;

        /// <summary>Opens a pack, given its file and all of its pins' by hash. Returns null if an asset cannot be opened.</summary>
        internal static Pack? Open(string hash, Dictionary<string, PackFile> files, string platform, Func<AssetFile, PackAsset?> openAsset)
        {
            var packs = files.ToDictionary(pair => pair.Key, pair => new Pack(pair.Key, pair.Value));
            foreach (Pack pack in packs.Values)
            {
                PackFile file = files[pack.Hash];
                if (!pack.TryAddAssets(file.AssetsOn(platform), openAsset))
                {
                    return null;
                }

                foreach ((string item, string dependency) in file.Deps)
                {
                    pack._dependencies.Add(item, packs[dependency]);
                }
            }

            return packs[hash];
        }

        private bool TryAddAssets(Dictionary<string, AssetFile>? files, Func<AssetFile, PackAsset?> openAsset)
        {
            if (files is null)
            {
                return false;
            }

            foreach ((string name, AssetFile file) in files)
            {
                PackAsset? asset = openAsset(file);
                if (asset is null)
                {
                    return false;
                }

                _assets.Add(name, asset);
            }

            return true;
        }
    }
}
