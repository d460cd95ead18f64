using System;
using System.IO;
using System.Linq;
using FakeUnity;
using UnityEngine;

// The project is the player's folder. An asset's GUID is its path, and its type goes by its suffix.
namespace UnityEditor
{
    public enum BuildTarget { iOS, Android }

    [Flags]
    public enum BuildAssetBundleOptions { ChunkBasedCompression = 256, StrictMode = 512 }

    public struct AssetBundleBuild
    {
        public string assetBundleName;
        public string[] assetNames;
    }

    public static class EditorUserBuildSettings
    {
        public static BuildTarget activeBuildTarget => BuildTarget.Android;
    }

    public static class FileUtil
    {
        public static string GetUniqueTempPathInProject() => $"{Player.Main.Folder}/Temp/{Guid.NewGuid()}";
    }

    public static class AssetDatabase
    {
        public static bool IsValidFolder(string path) => Directory.Exists(FullPath(path));

        public static string GUIDToAssetPath(string guid) => guid;

        public static string[] FindAssets(string filter, string[] searchInFolders) => searchInFolders
            .SelectMany(folder => Directory.GetFileSystemEntries(FullPath(folder), "*", SearchOption.AllDirectories))
            .Select(path => Path.GetRelativePath(Player.Main.Folder, path))
            .ToArray();

        public static Hash128 GetAssetDependencyHash(string path) => Hash128.Compute(File.ReadAllText(FullPath(path)));

        public static Type GetMainAssetTypeAtPath(string assetPath) => Path.GetExtension(assetPath) switch
        {
            ".wav" => typeof(AudioClip),
            ".png" => typeof(Texture2D),
            _ => typeof(GameObject),
        };

        private static string FullPath(string path) => Path.Combine(Player.Main.Folder, path);
    }

    public static class BuildPipeline
    {
        public static AssetBundleManifest BuildAssetBundles(
            string outputPath, AssetBundleBuild[] builds, BuildAssetBundleOptions assetBundleOptions, BuildTarget targetPlatform)
        {
            foreach (AssetBundleBuild build in builds)
            {
                var objects = build.assetNames.Select(path => $"{AssetDatabase.GetMainAssetTypeAtPath(path).Name} {path.ToLowerInvariant()}");
                File.WriteAllText(Path.Combine(outputPath, build.assetBundleName), string.Join("\n", objects.Prepend(build.assetBundleName)));
            }

            return new AssetBundleManifest();
        }
    }
}

namespace UnityEditor.Build
{
    public class BuildFailedException : Exception
    {
        public BuildFailedException(string message)
            : base(message)
        {
        }
    }
}

namespace UnityEngine
{
    public class AssetBundleManifest : Object
    {
    }
}
