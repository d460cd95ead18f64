using System;
using System.IO;
using System.Threading.Tasks;
using UnityEngine;

namespace Packhouse
{
    /// <summary>Makes Packhouse's folder, which the system neither clears nor backs up.</summary>
    internal static class NoBackupFolder
    {
        /// <summary>Returns the folder's path. Call it on the main thread.</summary>
        public static async Task<string> MakeAsync()
        {
            string folder = Path.Combine(FindParent(), "Packhouse");
            try
            {
                await Task.Run(() => Directory.CreateDirectory(folder));
#if UNITY_IOS
                UnityEngine.iOS.Device.SetNoBackupFlag(folder);
#endif
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                // With a full disk, a phone still plays its shipped store, and its checks report the trouble.
            }

            return folder;
        }

        private static string FindParent()
        {
#if UNITY_ANDROID
            // Android has no flag for this. It backs up persistentDataPath, and past 25 MB stops backing up the game's saves too.
            if (Application.platform == RuntimePlatform.Android)
            {
                AndroidJavaObject context = UnityEngine.Android.AndroidApplication.currentContext;
                using AndroidJavaObject folder = context.Call<AndroidJavaObject>("getNoBackupFilesDir");
                return folder.Call<string>("getAbsolutePath");
            }
#endif
            return Application.persistentDataPath;
        }
    }
}
