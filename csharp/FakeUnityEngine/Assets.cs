using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using FakeUnity;

// A fake asset file is text. A plain one is its format, such as PNG. A bundle is its name, and then a line "TYPE ADDRESS" for each object.
namespace UnityEngine
{
    public enum AudioType { MPEG, OGGVORBIS, WAV }

    public enum AudioDataLoadState { Loaded, Failed }

    public enum SpriteMeshType { FullRect, Tight }

    public struct Vector2
    {
        public Vector2(float x, float y)
        {
        }
    }

    public struct Rect
    {
        public Rect(float x, float y, float width, float height)
        {
        }
    }

    public struct Hash128
    {
        private Guid _value;

        public static Hash128 Compute(string data)
        {
            using var md5 = System.Security.Cryptography.MD5.Create();
            return new Hash128 { _value = new Guid(md5.ComputeHash(System.Text.Encoding.UTF8.GetBytes(data))) };
        }

        public override string ToString() => _value.ToString("N");
    }

    public class TextAsset : Object
    {
        public TextAsset(string text) => this.text = text;

        public string text { get; }
    }

    public sealed class Texture2D : Object
    {
        public int width => 4;

        public int height => 4;
    }

    public sealed class Sprite : Object
    {
        public Texture2D texture { get; private set; }

        public static Sprite Create(Texture2D texture, Rect rect, Vector2 pivot, float pixelsPerUnit, uint extrude, SpriteMeshType meshType) =>
            new() { texture = texture };
    }

    public sealed class AudioClip : Object
    {
        public AudioDataLoadState loadState { get; internal set; }
    }

    public class AssetBundleCreateRequest : AsyncOperation
    {
        public AssetBundle assetBundle { get; internal set; }
    }

    public class AssetBundleRequest : AsyncOperation
    {
        public Object asset { get; internal set; }
    }

    public class AssetBundle : Object
    {
        private readonly List<Object> _loaded = new();
        private string[] _lines;

        /// <summary>Like Unity, it gives null for a bundle whose name is loaded already.</summary>
        public static AssetBundleCreateRequest LoadFromFileAsync(string path)
        {
            string[] lines = LocalFile.Read(path).Split('\n');
            var request = new AssetBundleCreateRequest();
            if (lines.Length > 1 && Player.Main.Objects.OfType<AssetBundle>().All(other => other._lines[0] != lines[0]))
            {
                request.assetBundle = new AssetBundle { _lines = lines };
            }

            request.CompleteSoon();
            return request;
        }

        public AssetBundleRequest LoadAssetAsync<T>(string name)
        {
            if (this == null)
            {
                throw new InvalidOperationException("The bundle has been unloaded.");
            }

            var request = new AssetBundleRequest();
            if (_lines.Contains($"{typeof(T).Name} {name}"))
            {
                request.asset = (Object)Activator.CreateInstance(typeof(T));
                _loaded.Add(request.asset);
            }

            request.CompleteSoon();
            return request;
        }

        public void Unload(bool unloadAllLoadedObjects)
        {
            if (unloadAllLoadedObjects)
            {
                _loaded.ForEach(Destroy);
            }

            Destroy(this);
        }
    }

    internal static class LocalFile
    {
        /// <summary>Returns the text at a path, or at a URL inside an APK.</summary>
        public static string Read(string location)
        {
            if (!location.StartsWith("jar:file://"))
            {
                return File.ReadAllText(location);
            }

            string[] parts = location["jar:file://".Length..].Split("!/");
            using var apk = new ZipArchive(File.OpenRead(parts[0]));
            return new StreamReader(apk.GetEntry(parts[1]).Open()).ReadToEnd();
        }
    }
}

namespace UnityEngine.TextCore.LowLevel
{
    public enum GlyphRenderMode { SDFAA }
}

namespace UnityEngine.TextCore.Text
{
    public class FontAsset : Object
    {
        public static FontAsset CreateFontAsset(
            string fontFilePath, int faceIndex, int samplingPointSize, int atlasPadding, LowLevel.GlyphRenderMode renderMode, int atlasWidth, int atlasHeight) =>
            File.Exists(fontFilePath) && File.ReadAllText(fontFilePath) == "TTF" ? new FontAsset() : null;
    }
}
