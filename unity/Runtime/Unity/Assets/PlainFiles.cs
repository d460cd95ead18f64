using System;
using System.IO;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Networking;
using UnityEngine.TextCore.LowLevel;
using UnityEngine.TextCore.Text;

namespace Packhouse
{
    /// <summary>Makes Unity objects from plain asset files. Each method throws an <see cref="IOException"/> if it cannot.</summary>
    /// <remarks>Images and sounds go through UnityWebRequest, which reads and decodes them off the main thread, also inside an APK.</remarks>
    internal static class PlainFiles
    {
        // Unity's defaults for a dynamic font asset.
        private const int FontPointSize = 90;
        private const int FontPadding = 9;
        private const int FontAtlasSide = 1024;

        private static readonly object Copying = new();

        public static async Task<Texture2D> LoadTextureAsync(PackAsset asset)
        {
            RequireType(asset, "image/", "an image");
            using UnityWebRequest request = UnityWebRequestTexture.GetTexture(new Uri(asset.Location), nonReadable: true);
            await SendAsync(request);
            Texture2D texture = DownloadHandlerTexture.GetContent(request);
            return texture != null ? texture : throw new IOException("Unity could not decode the image");
        }

        public static async Task<AudioClip> LoadAudioAsync(PackAsset asset)
        {
            // The file is named by its hash, so Unity cannot tell the format from its name.
            AudioType type = asset.MediaType switch
            {
                "audio/wav" => AudioType.WAV,
                "audio/ogg" => AudioType.OGGVORBIS,
                "audio/mpeg" => AudioType.MPEG,
                _ => throw WrongType(asset, "a sound"),
            };
            using UnityWebRequest request = UnityWebRequestMultimedia.GetAudioClip(new Uri(asset.Location), type);
            await SendAsync(request);
            AudioClip clip = DownloadHandlerAudioClip.GetContent(request);
            if (clip == null || clip.loadState == AudioDataLoadState.Failed)
            {
                UnityEngine.Object.Destroy(clip);
                throw new IOException("Unity could not decode the sound");
            }

            return clip;
        }

        /// <summary>Opens a font. Unity does that on the main thread, and reads the file again for each new glyph.</summary>
        public static FontAsset LoadFont(string path)
        {
            var font = FontAsset.CreateFontAsset(path, 0, FontPointSize, FontPadding, GlyphRenderMode.SDFAA, FontAtlasSide, FontAtlasSide);
            return font != null ? font : throw new IOException("Unity could not read the font");
        }

        /// <summary>Returns the path of an asset's file, or of a copy if the file is inside the APK.</summary>
        public static async Task<string> GetPathAsync(PackAsset asset)
        {
            if (!ApkFolder.IsInApk(asset.Location))
            {
                return asset.Location;
            }

            string copy = Path.Combine(Application.temporaryCachePath, $"packhouse-{asset.Hash}");
            byte[] bytes = await asset.ReadAllBytesAsync();
            await Task.Run(() => WriteOnce(copy, bytes));
            return copy;
        }

        public static void RequireType(PackAsset asset, string prefix, string expected)
        {
            if (!asset.MediaType.StartsWith(prefix, StringComparison.Ordinal))
            {
                throw WrongType(asset, expected);
            }
        }

        private static IOException WrongType(PackAsset asset, string expected) => new($"it is {asset.MediaType}, and not {expected}");

        private static async Task SendAsync(UnityWebRequest request)
        {
            await MainThread.WhenDone(request.SendWebRequest());
            if (request.result != UnityWebRequest.Result.Success)
            {
                throw new IOException(request.error);
            }
        }

        /// <summary>Writes a file unless a whole copy is there, which a font may be reading.</summary>
        private static void WriteOnce(string path, byte[] bytes)
        {
            lock (Copying)
            {
                if (!File.Exists(path) || !File.ReadAllBytes(path).AsSpan().SequenceEqual(bytes))
                {
                    File.WriteAllBytes(path, bytes);
                }
            }
        }
    }
}
