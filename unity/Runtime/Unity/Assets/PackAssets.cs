using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.TextCore.Text;
using Object = UnityEngine.Object;

namespace Packhouse
{
    /// <summary>Turns a pack's assets into Unity objects, from plain files and asset bundles alike. Use it on the main thread.</summary>
    /// <remarks>
    /// Each object is made once, and lives until this is disposed. Dispose of this before the pack's handle. A method throws
    /// <see cref="AssetLoadException"/> if the pack has no such asset, or Unity cannot load it. Cancelling ends only the waiting.
    /// </remarks>
    public sealed class PackAssets : IDisposable
    {
        // Unity's default for an imported sprite.
        private const float PixelsPerUnit = 100;

        private readonly Pack _pack;
        private readonly Dictionary<(string Name, Type Type), Task> _loads = new();
        private readonly Dictionary<string, SharedBundle> _bundles = new();
        private readonly List<Object> _made = new();
        private bool _isDisposed;

        /// <summary>Loads nothing yet. A pack's dependencies have their own assets, so each needs its own instance.</summary>
        public PackAssets(Pack pack)
        {
            _pack = pack ?? throw new ArgumentNullException(nameof(pack));
        }

        /// <summary>Loads an image. Scripts cannot read the pixels of one that comes from a plain file.</summary>
        public Task<Texture2D> LoadTextureAsync(string name, CancellationToken cancellation = default) =>
            LoadAsync(name, asset => MakeAsync(asset, PlainFiles.LoadTextureAsync), cancellation);

        /// <summary>Loads an image's sprite from its bundle, or else makes one of the whole image, centred, at 100 pixels a unit.</summary>
        public Task<Sprite> LoadSpriteAsync(string name, CancellationToken cancellation = default) =>
            LoadAsync(name, asset => MakeSpriteAsync(name, asset), cancellation);

        /// <summary>Loads a sound.</summary>
        public Task<AudioClip> LoadAudioAsync(string name, CancellationToken cancellation = default) =>
            LoadAsync(name, asset => MakeAsync(asset, PlainFiles.LoadAudioAsync), cancellation);

        /// <summary>Loads a font for UI Toolkit. For TextMesh Pro, pass <see cref="GetFilePathAsync"/> to its <c>CreateFontAsset</c>.</summary>
        public Task<FontAsset> LoadFontAsync(string name, CancellationToken cancellation = default) =>
            LoadAsync(name, asset => MakeFontAsync(name, asset), cancellation);

        /// <summary>Returns a path that file APIs can open. An asset that lies inside the APK is first copied to the cache folder.</summary>
        public Task<string> GetFilePathAsync(string name, CancellationToken cancellation = default) =>
            LoadAsync(name, PlainFiles.GetPathAsync, cancellation);

        /// <summary>Destroys every object that was loaded. A load that is under way ends as cancelled, and is destroyed too.</summary>
        public void Dispose()
        {
            MainThread.Require("PackAssets.Dispose");
            if (!_isDisposed)
            {
                _isDisposed = true;
                _ = ReleaseAsync();
            }
        }

        private async Task<T> LoadAsync<T>(string name, Func<PackAsset, Task<T>> make, CancellationToken cancellation)
        {
            MainThread.Require("PackAssets");
            if (_isDisposed)
            {
                throw new ObjectDisposedException(nameof(PackAssets));
            }

            cancellation.ThrowIfCancellationRequested();
            try
            {
                Task<T> load = StartOnce(name, make);
                var cancelled = new TaskCompletionSource<bool>();
                using (cancellation.Register(() => cancelled.TrySetResult(true)))
                {
                    await Task.WhenAny(load, cancelled.Task);
                }

                cancellation.ThrowIfCancellationRequested();
                return _isDisposed ? throw new OperationCanceledException("The pack's assets were disposed.") : await load;
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException or InvalidContentException)
            {
                throw new AssetLoadException($"The asset `{name}` of {_pack.Item} cannot be loaded: {error.Message}", error);
            }
        }

        private Task<T> StartOnce<T>(string name, Func<PackAsset, Task<T>> make)
        {
            if (!_pack.Assets.TryGetValue(name, out PackAsset asset))
            {
                throw new FileNotFoundException($"the pack has no such asset. It has [{string.Join(", ", _pack.Assets.Keys)}]");
            }

            if (!_loads.TryGetValue((name, typeof(T)), out Task load))
            {
                load = make(asset);
                _loads.Add((name, typeof(T)), load);
            }

            return (Task<T>)load;
        }

        private async Task<T> MakeAsync<T>(PackAsset asset, Func<PackAsset, Task<T>> loadPlainFile)
            where T : Object
        {
            if (asset.MediaType == SharedBundle.MediaType)
            {
                T? bundled = await FindInBundleAsync<T>(asset);
                return bundled != null ? bundled : throw new IOException($"its bundle has no {typeof(T).Name} at {asset.Json["object"]}");
            }

            T made = await loadPlainFile(asset);
            _made.Add(made);
            return made;
        }

        private async Task<Sprite> MakeSpriteAsync(string name, PackAsset asset)
        {
            Texture2D texture = await StartOnce(name, _ => MakeAsync(asset, PlainFiles.LoadTextureAsync));
            if (asset.MediaType == SharedBundle.MediaType)
            {
                Sprite? bundled = await FindInBundleAsync<Sprite>(asset);
                if (bundled != null)
                {
                    return bundled;
                }
            }

            // A tight mesh would need the pixels, which are only on the GPU.
            var whole = new Rect(0, 0, texture.width, texture.height);
            var sprite = Sprite.Create(texture, whole, new Vector2(0.5f, 0.5f), PixelsPerUnit, extrude: 0, SpriteMeshType.FullRect);
            _made.Add(sprite);
            return sprite;
        }

        private async Task<FontAsset> MakeFontAsync(string name, PackAsset asset)
        {
            PlainFiles.RequireType(asset, "font/", "a font");
            FontAsset font = PlainFiles.LoadFont(await StartOnce(name, PlainFiles.GetPathAsync));

            // A font asset destroys its own atlases and material.
            _made.Add(font);
            return font;
        }

        private Task<T?> FindInBundleAsync<T>(PackAsset asset)
            where T : Object
        {
            if (!_bundles.TryGetValue(asset.Hash, out SharedBundle bundle))
            {
                bundle = SharedBundle.Acquire(asset);
                _bundles.Add(asset.Hash, bundle);
            }

            return bundle.FindAsync<T>(asset.Json["object"].AsText());
        }

        private async Task ReleaseAsync()
        {
            try
            {
                await Task.WhenAll(_loads.Values);
            }
            catch (Exception)
            {
                // Whoever asked for the asset has been told.
            }

            _made.ForEach(Object.Destroy);
            foreach (SharedBundle bundle in _bundles.Values)
            {
                bundle.Release();
            }
        }
    }
}
