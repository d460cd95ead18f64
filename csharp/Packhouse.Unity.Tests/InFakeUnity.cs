using System;
using System.Diagnostics;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Threading.Tasks;
using FakeUnity;
using NUnit.Framework;
using UnityEngine;

namespace Packhouse.Unity.Tests
{
    /// <summary>The base of tests that run in a fake app, with a folder of its own and a server that has the kit's first release.</summary>
    public abstract class InFakeUnity
    {
        // A file URL would need these characters escaped.
        protected string Folder { get; } = Path.Combine(Path.GetTempPath(), $"packhouse #{Guid.NewGuid()}");

        protected Server Server { get; } = new();

        protected static Player App => Player.Main;

        [TearDown]
        public async Task CleanUp()
        {
            Server.Dispose();
            EditorChoices.LocalFolder = null;
            EditorChoices.Platform = null;

            // A phone closes in the background, and may still be writing.
            await Until(() =>
            {
                try
                {
                    Directory.Delete(Folder, recursive: true);
                    return true;
                }
                catch (IOException)
                {
                    return !Directory.Exists(Folder);
                }
            });
        }

        protected static async Task Until(Func<bool> condition)
        {
            var waited = Stopwatch.StartNew();
            while (!condition())
            {
                Assert.Less(waited.Elapsed.TotalSeconds, 60, "The condition never came true.");
                await Task.Delay(5);
            }
        }

        protected static void WriteApk(string apk, string source, string folder)
        {
            using var archive = new ZipArchive(File.Create(apk), ZipArchiveMode.Create);
            archive.CreateEntry("AndroidManifest.xml");
            foreach (string file in Directory.GetFiles(source, "*", SearchOption.AllDirectories))
            {
                using Stream entry = archive.CreateEntry($"assets/{folder}/{Path.GetRelativePath(source, file)}", CompressionLevel.Fastest).Open();
                entry.Write(File.ReadAllBytes(file));
            }
        }

        protected static int Count<T>() => App.Objects.OfType<T>().Count();

        protected void Launch(Func<Task> script)
        {
            Directory.CreateDirectory(Folder);
            new Player(Folder).Run(script);
        }

        protected void BecomeAndroid()
        {
            App.Platform = RuntimePlatform.Android;
            App.StreamingAssetsPath = $"jar:file://{Folder}/base.apk!/assets";
        }

        protected TextAsset MakeConfig() => new(File.ReadAllText("conformance/configs/live.json").Replace("http://127.0.0.1:8000", Server.Url));

        /// <summary>Opens a phone whose deadlines a busy machine does not miss, on a day when the kit's heads have not expired.</summary>
        protected async Task<Phone> OpenPhoneAsync() => (Phone)await UnityPhone.OpenAsync(MakeConfig(), api: 1, options =>
        {
            options.Clock = () => DateTimeOffset.FromUnixTimeSeconds(1_800_000_000);
            options.Limits.SplashTimeout = TimeSpan.FromMinutes(1);
            options.Limits.StallTimeout = TimeSpan.FromMinutes(1);
            options.Limits.RetryWaits = new[] { TimeSpan.Zero };
        });

        protected string Write(string path, string text)
        {
            string file = Path.Combine(Folder, path);
            Directory.CreateDirectory(Path.GetDirectoryName(file));
            File.WriteAllText(file, text);
            return file;
        }
    }
}
