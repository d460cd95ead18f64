using System.IO;
using System.Linq;
using System.Threading.Tasks;
using FakeUnity;
using NUnit.Framework;
using Packhouse.Editor;
using UnityEditor;
using UnityEngine;

namespace Packhouse.Unity.Tests
{
    public sealed class EditorTests : InFakeUnity
    {
        private const string PlayLocalPacks = "Tools/Packhouse/Play Local Packs";

        private string BundleFile => $"{Folder}/PackhouseBundles/android/Arena.bundle";

        [Test]
        public void TheMenuSwitchesBetweenLocalPacksAndTheRegistry() => Launch(async () =>
        {
            App.Platform = RuntimePlatform.LinuxEditor;
            Player.CallAll<InitializeOnLoadMethodAttribute>(typeof(BundleBuilder).Assembly, _ => true);
            LocalPack.Write($"{Folder}/out", "map/draft");
            Person.ChosenFolder = $"{Folder}/out";
            Choose(PlayLocalPacks);
            IPackSource packs = await UnityPhone.OpenAsync(config: null, api: 1);
            Assert.AreEqual(new[] { "map/draft" }, (await packs.SplashAsync()).Items.Keys.ToArray());
            Assert.IsEmpty(Server.Requests);

            Choose(PlayLocalPacks);
            Assert.IsInstanceOf<Phone>(await UnityPhone.OpenAsync(MakeConfig(), api: 1));

            // The person cancels the dialog.
            Person.ChosenFolder = "";
            Choose(PlayLocalPacks);
            Assert.IsInstanceOf<Phone>(await UnityPhone.OpenAsync(MakeConfig(), api: 1));
        });

        [Test]
        public void ABundleHoldsItsFolderUnderANameThatChangesWithItsContent() => Launch(() =>
        {
            Write("Assets/Arena/Hit.wav", "one");
            Write("Assets/Arena/Art/Logo.png", "one");
            Build("Assets/Arena");
            string[] first = File.ReadAllLines(BundleFile);
            Assert.AreEqual(new[] { "Texture2D assets/arena/art/logo.png", "AudioClip assets/arena/hit.wav" }, first[1..]);
            Build("Assets/Arena");
            Assert.AreEqual(first, File.ReadAllLines(BundleFile));
            Write("Assets/Arena/Hit.wav", "two");
            Build("Assets/Arena");
            Assert.AreNotEqual(first[0], File.ReadAllLines(BundleFile)[0]);
            Assert.IsEmpty(Directory.GetFileSystemEntries($"{Folder}/Temp"));
            return Task.CompletedTask;
        });

        [TestCase("Assets/Arena/Boss.prefab", "Assets/Arena", "Move these out of Assets/Arena: Assets/Arena/Boss.prefab")]
        [TestCase("Assets/Hit.wav", "Assets/Arena", "Assets/Arena is empty")]
        [TestCase("Assets/Old/arena/Hit.wav", "Assets/Arena Assets/Old/arena", "would be written to one file")]
        public void AFolderThatCannotBeABundleIsRefusedWithTheReason(string file, string selected, string reason) => Launch(() =>
        {
            Directory.CreateDirectory($"{Folder}/Assets/Arena");
            Write(file, "");
            Build(selected.Split(' '));
            StringAssert.Contains(reason, App.Log.Single());
            Assert.IsFalse(File.Exists(BundleFile));
            return Task.CompletedTask;
        });

        private static void Choose(string path) =>
            Player.CallAll<MenuItem>(typeof(BundleBuilder).Assembly, item => item.menuItem == path && !item.validate);

        private static void Build(params string[] folders)
        {
            Person.Selected = folders;
            Choose("Assets/Packhouse/Build Asset Bundles");
        }
    }
}
