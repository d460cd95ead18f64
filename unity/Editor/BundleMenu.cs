using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEngine;

namespace Packhouse.Editor
{
    /// <summary>The menu item that builds one asset bundle from each selected folder, for the active build target.</summary>
    internal static class BundleMenu
    {
        private const string MenuPath = "Assets/Packhouse/Build Asset Bundles";

        [MenuItem(MenuPath)]
        private static void BuildSelected()
        {
            BuildTarget target = EditorUserBuildSettings.activeBuildTarget;
            string output = Path.GetFullPath(Path.Combine(Application.dataPath, "..", "PackhouseBundles", target.ToString().ToLowerInvariant()));
            List<string> folders = FindSelectedFolders();
            try
            {
                RequireDifferentNames(folders);
                foreach (string folder in folders)
                {
                    string file = Path.Combine(output, $"{Path.GetFileName(folder)}.bundle");
                    BundleBuilder.Build(folder, target, file);
                    Debug.Log($"Built {file}. The profile needs \"unityVersion\": \"{Application.unityVersion}\" and the build target \"{target}\".");
                }
            }
            catch (BuildFailedException error)
            {
                EditorUtility.DisplayDialog("A bundle was not built", error.Message, "OK");
            }
        }

        [MenuItem(MenuPath, true)]
        private static bool CanBuildSelected() => !Application.isPlaying && FindSelectedFolders().Count > 0;

        private static List<string> FindSelectedFolders() =>
            Selection.assetGUIDs.Select(guid => AssetDatabase.GUIDToAssetPath(guid)).Where(AssetDatabase.IsValidFolder).ToList();

        private static void RequireDifferentNames(List<string> folders)
        {
            foreach (IGrouping<string, string> named in folders.GroupBy(folder => Path.GetFileName(folder), StringComparer.OrdinalIgnoreCase))
            {
                if (named.Count() > 1)
                {
                    throw new BuildFailedException($"{string.Join(" and ", named)} would be written to one file. Rename one of them.");
                }
            }
        }
    }
}
