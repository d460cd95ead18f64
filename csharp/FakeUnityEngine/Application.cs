using System;
using FakeUnity;

namespace UnityEngine
{
    public enum RuntimePlatform { LinuxEditor, WindowsPlayer, IPhonePlayer, Android }

    public enum NetworkReachability { NotReachable, ReachableViaCarrierDataNetwork, ReachableViaLocalAreaNetwork }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public static class Application
    {
        public static RuntimePlatform platform => Player.Main.Platform;

        public static NetworkReachability internetReachability => Player.Main.Reachability;

        public static bool isPlaying => true;

        public static string version => "1.0";

        public static string unityVersion => "6000.0.36f1";

        public static string dataPath => $"{Player.Main.Folder}/Assets";

        public static string persistentDataPath => $"{Player.Main.Folder}/persistent";

        public static string temporaryCachePath => System.IO.Directory.CreateDirectory($"{Player.Main.Folder}/cache").FullName;

        public static string streamingAssetsPath => Player.Main.StreamingAssetsPath;
    }

    public static class Debug
    {
        public static void Log(object message) => Player.Main.Log.Add(message.ToString());

        public static void LogWarning(object message) => Log(message);
    }

    public class AndroidJavaObject : IDisposable
    {
        private readonly string _path;

        internal AndroidJavaObject(string path) => _path = path;

        public T Call<T>(string methodName, params object[] args) => methodName switch
        {
            "getNoBackupFilesDir" => (T)(object)new AndroidJavaObject($"{_path}/no_backup"),
            "getAbsolutePath" => (T)(object)_path,
            _ => throw new MissingMethodException(methodName),
        };

        public void Dispose()
        {
        }
    }

    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType)
        {
        }
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName)
        {
        }
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip)
        {
        }
    }
}

namespace UnityEngine.Android
{
    public static class AndroidApplication
    {
        public static AndroidJavaObject currentContext => new(Player.Main.Folder);
    }
}

namespace UnityEngine.iOS
{
    public static class Device
    {
        /// <summary>The flag is an attribute of a file, so a path that does not exist gets none.</summary>
        public static void SetNoBackupFlag(string path)
        {
            if (System.IO.Directory.Exists(path))
            {
                Player.Main.PathsWithNoBackup.Add(path);
            }
        }
    }
}

namespace UnityEngine.TestTools
{
    public sealed class UnityTestAttribute : Attribute
    {
    }
}
