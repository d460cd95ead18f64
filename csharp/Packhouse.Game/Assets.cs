using System.Collections.Concurrent;
using System.Threading.Tasks;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>The images and fonts of every pack that has been loaded. A file that several packs share is decoded once.</summary>
    /// <remarks>They stay until the game ends. A larger game would free them with the pack's handle.</remarks>
    internal static class Assets
    {
        private static readonly ConcurrentDictionary<string, Picture> PictureByHash = new();
        private static readonly ConcurrentDictionary<string, Font> FontByHash = new();

        /// <summary>Reads and decodes a pack's images and fonts, on a worker thread.</summary>
        /// <exception cref="GameException">One of them cannot be decoded.</exception>
        public static async Task LoadAsync(Content content)
        {
            foreach ((string name, PackAsset asset) in content.Pack.Assets)
            {
                string kind = asset.MediaType.Split('/')[0];
                if (kind == "image" && !PictureByHash.ContainsKey(asset.Hash))
                {
                    PictureByHash.TryAdd(asset.Hash, new Picture(await asset.ReadAllBytesAsync(), $"the image {name} of {content.Item}"));
                }
                else if (kind == "font" && !FontByHash.ContainsKey(asset.Hash))
                {
                    FontByHash.TryAdd(asset.Hash, new Font(await asset.ReadAllBytesAsync(), $"the font {name} of {content.Item}"));
                }
            }
        }

        /// <summary>Returns a pack's image, or null if it has none of this name.</summary>
        public static Picture? FindPicture(this Content content, string? name) => Find(PictureByHash, content, name);

        /// <summary>Returns a pack's font, or null if it has none of this name.</summary>
        public static Font? FindFont(this Content content, string? name) => Find(FontByHash, content, name);

        private static T? Find<T>(ConcurrentDictionary<string, T> byHash, Content content, string? name)
            where T : class
        {
            if (name is null || !content.Pack.Assets.TryGetValue(name, out PackAsset? asset))
            {
                return null;
            }

            return byHash.TryGetValue(asset.Hash, out T? found) ? found : null;
        }
    }
}
