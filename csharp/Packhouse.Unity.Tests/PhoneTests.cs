using System;
using System.Collections;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using NUnit.Framework;
using Packhouse.PlayMode;
using UnityEngine;

namespace Packhouse.Unity.Tests
{
    public sealed class PhoneTests : InFakeUnity
    {
        private int HeadRequests => Server.Requests.Count(request => request.StartsWith("GET /h/", StringComparison.Ordinal));

        [Test]
        public void ThePlayModeTestPassesTheKitFromInsideAnApk() => Launch(async () =>
        {
            WriteApk($"{Folder}/base.apk", "conformance", "conformance");
            BecomeAndroid();
            await RunPlayModeTestAsync();
            StringAssert.IsMatch(@"passed ([1-9]\d+) of \1 ", App.Log.Single());
            Assert.IsEmpty(Directory.GetFileSystemEntries($"{Folder}/no_backup/Packhouse"));
        });

        [Test]
        public void ThePlayModeTestSaysHowToGetTheKit() => Launch(async () =>
            StringAssert.Contains("Copy the repository's", (await Expect.ErrorAsync<AssertionException>(RunPlayModeTestAsync())).Message));

        [Test]
        public void OnIosTheStoreIsInAFolderThatIsNotBackedUp() => Launch(async () =>
        {
            Phone phone = await OpenPhoneAsync();
            await phone.SplashAsync();
            Assert.AreEqual(new[] { $"{Folder}/persistent/Packhouse" }, App.PathsWithNoBackup);
            StringAssert.StartsWith(App.PathsWithNoBackup[0], (await phone.LoadAsync("map/arena")).Pack.Assets["music"].Location);
        });

        [TestCase("base.apk")]
        [TestCase("split_UnityDataAssetPack.apk")]
        public void AFirstLaunchOnAndroidPlaysFromTheApkWithNoNetwork(string apk) => Launch(async () =>
        {
            Phone filler = await OpenPhoneAsync();
            await filler.SplashAsync();
            await filler.CloseAsync();
            WriteApk($"{Folder}/base.apk", "conformance/configs", "Packhouse-other");
            WriteApk($"{Folder}/{apk}", $"{Folder}/persistent/Packhouse/store", UnityPhone.ShippedFolder);
            BecomeAndroid();
            Server.Answer = (_, _) => { };

            Phone phone = await OpenPhoneAsync();
            Assert.AreEqual(CheckStatus.Offline, (await phone.SplashAsync()).Status);
            using PackHandle handle = await phone.LoadAsync("map/arena");
            PackAsset music = handle.Pack.Assets["music"];
            StringAssert.StartsWith("jar:file://", music.Location);
            using var assets = new PackAssets(handle.Pack);
            Assert.AreEqual(await music.ReadAllBytesAsync(), File.ReadAllBytes(await assets.GetFilePathAsync("music")));
            Assert.IsTrue(File.Exists($"{Folder}/no_backup/Packhouse/install-id"));
        });

        [Test]
        public void ThreadsReadAnApkAtOnce() => Launch(async () =>
        {
            string[] texts = Enumerable.Range(0, 8).Select(seed => string.Join(" ", Enumerable.Range(seed * 50_000, 50_000))).ToArray();
            string[] files = texts.Select((text, index) => Path.GetFileName(Write($"source/{index}", text))).ToArray();
            WriteApk($"{Folder}/base.apk", $"{Folder}/source", "x");
            BecomeAndroid();
            using var store = new StreamingAssetsStore("x");
            string[] read = await Task.WhenAll(files.Select(file => Task.Run(() => new StreamReader(store.OpenRead(file)).ReadToEnd())));
            Assert.AreEqual(texts, read);
            Assert.IsNull(store.OpenRead("absent"));
        });

        [Test]
        public void AnApkThatCannotBeReadLeavesThePhoneToDownload() => Launch(async () =>
        {
            Write("base.apk", "This is not a ZIP file, though it is long enough to be one.");
            BecomeAndroid();
            Assert.AreEqual(CheckStatus.Current, (await (await OpenPhoneAsync()).SplashAsync()).Status);
        });

        [Test]
        public void TheInstallIdIsKeptAndOneThatWasCutOffIsReplaced()
        {
            Write("install-id", "0f8fad5b-d9");
            string? id = InstallId.ReadOrMake(Folder);
            Assert.AreEqual(36, id?.Length);
            Assert.AreEqual(id, InstallId.ReadOrMake(Folder));
            Assert.IsNull(InstallId.ReadOrMake($"{Folder}/absent"));
        }

        [Test]
        public void AFolderThatCannotBeMadeDoesNotStopTheGame() => Launch(async () =>
        {
            Write("persistent", "a file in the folder's place");
            Assert.AreEqual(CheckStatus.Waiting, (await (await OpenPhoneAsync()).SplashAsync()).Status);
        });

        [Test]
        public void ThePhoneChecksAgainOnlyAfterAPause() => Launch(async () =>
        {
            Phone phone = await OpenPhoneAsync();
            App.Broadcast("OnApplicationPause", false);
            App.Broadcast("OnApplicationPause", true);
            await phone.WaitAsync();
            Assert.AreEqual(0, HeadRequests);
            App.Broadcast("OnApplicationPause", false);
            Assert.AreEqual(CheckStatus.Current, (await phone.WaitAsync())?.Status);
            Assert.AreEqual(1, HeadRequests);
        });

        [Test]
        public void APhoneThatTheGameHasClosedIsNotResumed() => Launch(async () =>
        {
            await (await OpenPhoneAsync()).CloseAsync();
            App.Broadcast("OnApplicationPause", true);
            App.Broadcast("OnApplicationPause", false);
            Assert.AreEqual(0, Count<GameObject>());
        });

        [Test]
        public void AReloadOfScriptsClosesThePhoneWithNoFurtherFrame() => Launch(async () =>
        {
            Server.Answer = (_, connection) => Server.Stall(connection);
            Phone phone = await OpenPhoneAsync();
            _ = phone.SplashAsync();
            await Until(() => HeadRequests == 1);
            App.Broadcast("OnDisable");
            Assert.IsEmpty(App.Requests);
            Assert.Throws<ObjectDisposedException>(() => phone.GetItemsAsync());
            Assert.IsTrue(phone.CloseAsync().Wait(TimeSpan.FromSeconds(60)));
        });

        [Test]
        public void LeavingPlayModeCancelsTheOpening() => Launch(async () =>
        {
            Task opening = OpenPhoneAsync();
            App.Quit();
            await Expect.ErrorAsync<OperationCanceledException>(opening);
        });

        [Test]
        public void AMistakeInTheCallIsNamedAndLeavesNoObject() => Launch(async () =>
        {
            TextAsset config = MakeConfig();
            StringAssert.Contains("studio phone config", (await Expect.ErrorAsync<ArgumentNullException>(UnityPhone.OpenAsync(null, 1))).Message);
            await Expect.ErrorAsync<InvalidContentException>(UnityPhone.OpenAsync(new TextAsset("{}"), 1));
            StringAssert.Contains("on Unity's main thread", (await Expect.ErrorAsync<InvalidOperationException>(Task.Run(() => UnityPhone.OpenAsync(config, 1)))).Message);
            App.Platform = RuntimePlatform.WindowsPlayer;
            StringAssert.Contains("Pass `platform`", (await Expect.ErrorAsync<InvalidOperationException>(UnityPhone.OpenAsync(config, 1))).Message);
            Assert.AreEqual(0, Count<GameObject>());
        });

        private static async Task RunPlayModeTestAsync()
        {
            IEnumerator test = new ConformanceOnDevice().PassesEveryCase();
            while (test.MoveNext())
            {
                await Task.Delay(20);
            }
        }
    }
}
