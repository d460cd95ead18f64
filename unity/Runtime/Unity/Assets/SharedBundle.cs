using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using UnityEngine;

namespace Packhouse
{
    /// <summary>An asset bundle that stays loaded while any pack uses it, since Unity refuses to load one twice. Main thread only.</summary>
    internal sealed class SharedBundle
    {
        public const string MediaType = "application/vnd.unity.assetbundle";

        private static readonly Dictionary<string, SharedBundle> LoadedByHash = new();

        private readonly string _hash;
        private readonly Task<AssetBundle> _loading;
        private int _users;

        private SharedBundle(PackAsset asset)
        {
            _hash = asset.Hash;
            _loading = LoadAsync(asset);
        }

        /// <summary>Starts to load an asset's bundle, or joins its users.</summary>
        public static SharedBundle Acquire(PackAsset asset)
        {
            if (!LoadedByHash.TryGetValue(asset.Hash, out SharedBundle bundle))
            {
                bundle = new SharedBundle(asset);
                LoadedByHash.Add(asset.Hash, bundle);
            }

            bundle._users++;
            return bundle;
        }

        /// <summary>Returns the object of this type at an address, or null.</summary>
        public async Task<T?> FindAsync<T>(string address)
            where T : Object
        {
            AssetBundle bundle = await _loading;
            AssetBundleRequest request = bundle.LoadAssetAsync<T>(address);
            await MainThread.WhenDone(request);
            return request.asset as T;
        }

        /// <summary>Ends one use, whose loads must be over. The last one unloads the bundle and all of its objects.</summary>
        public void Release()
        {
            _users--;
            if (_users > 0 || LoadedByHash.GetValueOrDefault(_hash) != this)
            {
                return;
            }

            LoadedByHash.Remove(_hash);
            Unload();
        }

        // With domain reload turned off, static fields outlive Play mode.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void ForgetEarlierPlay()
        {
            foreach (SharedBundle bundle in LoadedByHash.Values)
            {
                bundle.Unload();
            }

            LoadedByHash.Clear();
        }

        private static async Task<AssetBundle> LoadAsync(PackAsset asset)
        {
            AssetBundleCreateRequest request = AssetBundle.LoadFromFileAsync(asset.Location);
            await MainThread.WhenDone(request);
            if (request.assetBundle == null)
            {
                JsonValue? builtBy = asset.Json.Find("unityVersion");
                throw new IOException($"Unity {Application.unityVersion} could not open its bundle, which is from {builtBy}. See Unity's log");
            }

            return request.assetBundle;
        }

        private void Unload()
        {
            if (_loading.IsCompletedSuccessfully && _loading.Result != null)
            {
                _loading.Result.Unload(unloadAllLoadedObjects: true);
            }
        }
    }
}
