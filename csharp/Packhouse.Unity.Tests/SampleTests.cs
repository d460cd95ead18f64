using System;
using System.Linq;
using System.Threading.Tasks;
using NUnit.Framework;
using Packhouse.Samples;
using UnityEngine;

namespace Packhouse.Unity.Tests
{
    /// <summary>Runs the splash sample, and the code of docs/unity.md, which the build puts in the namespace Manual.</summary>
    public sealed class SampleTests : InFakeUnity
    {
        private bool _hasFinished;

        [Test]
        public void TheManualsFirstScriptLoadsAPack() => Launch(async () =>
        {
            Manual.FirstPack script = new GameObject("first").AddComponent<Manual.FirstPack>();
            script.Config = MakeConfig();
            script.Item = "map/arena";
            await Until(() => Server.Requests.Any(request => request.Contains("\"outcome\":\"loaded\"")));

            // The script goes by the real clock, and the kit's head expires in February 2027. The check then differs only in that.
            Assert.IsTrue(App.Log.Contains("Current. ") || App.Log.Contains("Stale. by this phone's clock, the newest head has expired"));
            Assert.IsTrue(App.Log.Any(line => line.StartsWith("Loaded map/arena: {", StringComparison.Ordinal)));
        });

        [Test]
        public void TheManualReportsAPackWhoseSoundDoesNotLoad() => Launch(async () =>
        {
            IPackSource packs = await Manual.Content.OpenAsync(MakeConfig(), Array.Empty<string>(), "secret");
            await packs.SplashAsync();
            await Expect.ErrorAsync<AssetLoadException>(Manual.Arena.PlayAsync(packs, "map/arena", _ => Task.CompletedTask));
            await Until(() => Server.Requests.Any(request => request.Contains("\"outcome\":\"failed\"")));
            Assert.IsTrue(Server.Requests.All(request => request.Contains("X-Token: secret")));
        });

        [Test]
        public void OnWifiTheSplashAsksNothing() => Launch(async () =>
        {
            StartSplash();
            await Until(() => _hasFinished);
            Assert.AreEqual(new[] { "2 items are ready" }, App.Draw());
        });

        [TestCase("Download", "2 items are ready")]
        [TestCase("Not now", "new content waiting")]
        public void OnMobileDataTheSplashAsksBeforeItFetchesAnyPack(string button, string text) => Launch(async () =>
        {
            App.Reachability = NetworkReachability.ReachableViaCarrierDataNetwork;
            StartSplash();
            await Until(() => App.Draw().Contains("Download"));
            Assert.IsFalse(Server.Requests.Any(request => request.StartsWith("GET /p/", StringComparison.Ordinal)));
            App.Draw(button);
            await Until(() => _hasFinished);
            Assert.AreEqual(new[] { text }, App.Draw());
        });

        private void StartSplash()
        {
            // The kit's first release has two required items for Android.
            App.Platform = RuntimePlatform.Android;
            SplashScreen splash = new GameObject("splash").AddComponent<SplashScreen>();
            splash.Config = MakeConfig();
            splash.Api = 1;
            splash.AskAboveMegabytes = 0;
            splash.Finished.AddListener(() => _hasFinished = true);
        }
    }
}
