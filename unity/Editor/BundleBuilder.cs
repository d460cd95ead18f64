using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEngine;

namespace Packhouse.Editor
{
    /// <summary>Builds asset bundles that a pack may hold: only sounds and images, with no reference to another bundle.</summary>
    public static class BundleBuilder
    {
        // LZ4 is read from the disk piece by piece. The registry's reader needs the type trees and the version, which stay in.
        private const BuildAssetBundleOptions Options = BuildAssetBundleOptions.ChunkBasedCompression | BuildAssetBundleOptions.StrictMode;

        /// <summary>Builds one bundle of everything in a folder and its subfolders. A build script may call it.</summary>
        /// <param name="folder">A folder of the project, such as <c>Assets/Sounds</c>.</param>
        /// <param name="target">The build target that the engine profile names for the platform.</param>
        /// <param name="file">The file to write. It is left as it was if the build fails.</param>
        /// <exception cref="BuildFailedException">The folder is absent or empty, it holds anything else, or Unity's build failed.</exception>
        public static void Build(string folder, BuildTarget target, string file)
        {
            string[] assets = FindAssets(folder);
            var build = new AssetBundleBuild { assetBundleName = NameByContent(assets), assetNames = assets };
            string scratch = FileUtil.GetUniqueTempPathInProject();
            Directory.CreateDirectory(scratch);
            try
            {
                if (BuildPipeline.BuildAssetBundles(scratch, new[] { build }, Options, target) == null)
                {
                    throw new BuildFailedException($"Unity could not build {folder} for {target}. The Console has the reason.");
                }

                Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(file)));
                File.Copy(Path.Combine(scratch, build.assetBundleName), file, overwrite: true);
            }
            finally
            {
                Directory.Delete(scratch, recursive: true);
            }
        }

        private static string[] FindAssets(string folder)
        {
            if (!AssetDatabase.IsValidFolder(folder))
            {
                throw new BuildFailedException($"{folder} is no folder of this project. Give a path such as Assets/Sounds.");
            }

            string[] assets = AssetDatabase.FindAssets("", new[] { folder })
                .Select(guid => AssetDatabase.GUIDToAssetPath(guid))
                .Where(path => !AssetDatabase.IsValidFolder(path))
                .Distinct()
                .OrderBy(path => path, StringComparer.Ordinal)
                .ToArray();
            if (assets.Length == 0)
            {
                throw new BuildFailedException($"{folder} is empty. Put sounds or images into it.");
            }

            string[] refused = assets.Where(path => !IsSoundOrImage(path)).ToArray();
            if (refused.Length > 0)
            {
                throw new BuildFailedException($"A bundle may hold only sounds and images. Move these out of {folder}: {string.Join(", ", refused)}");
            }

            return assets;
        }

        private static bool IsSoundOrImage(string path)
        {
            Type type = AssetDatabase.GetMainAssetTypeAtPath(path);
            return type == typeof(AudioClip) || type == typeof(Texture2D);
        }

        /// <summary>Returns the name that Unity stores inside the bundle.</summary>
        /// <remarks>Unity cannot have two bundles of one name loaded, and two packs in a match may hold two versions of one folder.</remarks>
        private static string NameByContent(string[] assets)
        {
            string content = string.Join("\n", assets.Select(path => $"{path} {AssetDatabase.GetAssetDependencyHash(path)}"));
            return $"packhouse-{Hash128.Compute(content)}";
        }
    }
}
