using System;
using System.IO;
using System.Threading.Tasks;
using UnityEngine;

namespace Packhouse
{
    /// <summary>Opens a <see cref="Phone"/> with Unity's networking, folders and life cycle.</summary>
    public static class UnityPhone
    {
        /// <summary>The folder in StreamingAssets that holds the output of <c>studio phone fill</c>, if the app ships any.</summary>
        internal const string ShippedFolder = "Packhouse";

        /// <summary>Opens the game's source of packs. Call it once, on the main thread, and keep the result. It makes no request.</summary>
        /// <remarks>The phone checks again whenever the app comes back to the front, and closes when the app or Play mode ends.</remarks>
        /// <param name="config">The file that <c>studio phone config</c> wrote. Local packs need none.</param>
        /// <param name="api">The app's engine API, which is the <c>api</c> of its engine profile.</param>
        /// <param name="configure">Changes the options, after the transport and the store in StreamingAssets/Packhouse are filled in.</param>
        /// <param name="platform">The platform's name in the profile. By default it is <c>android</c> or <c>ios</c>.</param>
        /// <returns>A <see cref="Phone"/>, or <see cref="LocalPacks"/> while the editor is set to play local packs.</returns>
        /// <exception cref="InvalidContentException">The config is malformed, or its root is not signed.</exception>
        /// <exception cref="OperationCanceledException">The app or Play mode ended meanwhile.</exception>
        public static async Task<IPackSource> OpenAsync(
            TextAsset? config, int api, Action<PhoneOptions>? configure = null, string? platform = null)
        {
            MainThread.Require("UnityPhone.OpenAsync");
            platform ??= FindPlatform();
            if (EditorChoices.LocalFolder?.Invoke() is string localFolder)
            {
                Debug.Log($"Packhouse plays the local packs in {localFolder}, and asks no registry.");
                return new LocalPacks(localFolder, new DeviceInfo(null, platform, api));
            }

            if (config == null)
            {
                throw new ArgumentNullException(nameof(config), "Assign the file that `studio phone config` wrote.");
            }

            if (!Application.isPlaying)
            {
                throw new InvalidOperationException("UnityPhone needs Play mode. In an editor tool, call Phone.OpenAsync.");
            }

            var lifetime = PhoneLifetime.Begin();
            try
            {
                var options = new PhoneOptions
                {
                    Transport = lifetime.Own(new UnityTransport()),
                    Shipped = lifetime.Own(new StreamingAssetsStore(ShippedFolder)),
                };
                configure?.Invoke(options);
                Phone phone = await OpenPhoneAsync(config.text, api, platform, options);
                lifetime.Watch(phone);
                return phone;
            }
            catch
            {
                lifetime.End();
                throw;
            }
        }

        private static async Task<Phone> OpenPhoneAsync(string config, int api, string platform, PhoneOptions options)
        {
            string folder = await NoBackupFolder.MakeAsync();
            string? id = await Task.Run(() => InstallId.ReadOrMake(folder));
            var storage = new FileStorage(Path.Combine(folder, "store"));
            return await Phone.OpenAsync(config, storage, new DeviceInfo(id, platform, api), options);
        }

        private static string FindPlatform() => Application.platform switch
        {
            RuntimePlatform.Android => "android",
            RuntimePlatform.IPhonePlayer => "ios",
            _ => EditorChoices.Platform?.Invoke() ?? throw new InvalidOperationException(
                $"Pass `platform` to UnityPhone.OpenAsync: the name that your engine profile has for {Application.platform}."),
        };
    }
}
