using UnityEditor;
using UnityEngine;

namespace Packhouse.Editor
{
    /// <summary>The menu item that makes Play mode use the files of <c>studio pack --out</c>, with no registry.</summary>
    internal static class LocalPacksMenu
    {
        private const string MenuPath = "Tools/Packhouse/Play Local Packs";

        // The choice is one person's, for one project, so it stays out of the project's files and its builds.
        private static string Key => $"Packhouse.LocalPacks:{Application.dataPath}";

        [InitializeOnLoadMethod]
        private static void TellRuntime()
        {
            EditorChoices.LocalFolder = () => EditorPrefs.HasKey(Key) ? EditorPrefs.GetString(Key) : null;
            EditorChoices.Platform = () => EditorUserBuildSettings.activeBuildTarget == BuildTarget.iOS ? "ios" : "android";
        }

        [MenuItem(MenuPath)]
        private static void Toggle()
        {
            if (EditorPrefs.HasKey(Key))
            {
                EditorPrefs.DeleteKey(Key);
                return;
            }

            string folder = EditorUtility.OpenFolderPanel("Choose the folder that `studio pack --out` wrote", "", "");
            if (!string.IsNullOrEmpty(folder))
            {
                EditorPrefs.SetString(Key, folder);
            }
        }

        [MenuItem(MenuPath, true)]
        private static bool CanToggle()
        {
            Menu.SetChecked(MenuPath, EditorPrefs.HasKey(Key));
            return !Application.isPlaying;
        }
    }
}
