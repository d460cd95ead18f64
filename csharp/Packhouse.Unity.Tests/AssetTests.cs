using System;
using System.Threading;
using System.Threading.Tasks;
using FakeUnity;
using NUnit.Framework;
using UnityEngine;

namespace Packhouse.Unity.Tests
{
    public sealed class AssetTests : InFakeUnity
    {
        private const string Bundle = SharedBundle.MediaType;
        private const string Objects = "name\nAudioClip hit\nTexture2D logo\nSprite logo\nTexture2D sky";

        private int _packs;

        [Test]
        public void EachPlainFileIsLoadedOnceAndDestroyedWithTheRest() => Launch(async () =>
        {
            PackAssets assets = await OpenAsync(
                ("logo", "image/png", "PNG"), ("a", "audio/wav", "WAV"), ("b", "audio/ogg", "OGGVORBIS"), ("c", "audio/mpeg", "MPEG"), ("font", "font/ttf", "TTF"));
            Task<Sprite> sprite = assets.LoadSpriteAsync("logo");
            Assert.AreSame(await assets.LoadTextureAsync("logo"), (await sprite).texture);
            await Task.WhenAll(assets.LoadAudioAsync("a"), assets.LoadAudioAsync("a"), assets.LoadAudioAsync("b"), assets.LoadAudioAsync("c"));
            await assets.LoadFontAsync("font");
            Assert.AreEqual(6, App.Objects.Count);
            assets.Dispose();
            Assert.IsEmpty(App.Objects);
            Assert.IsEmpty(App.Requests);
            await Expect.ErrorAsync<ObjectDisposedException>(assets.LoadAudioAsync("a"));
        });

        [Test]
        public void ABundleIsSharedUntilItsLastPackIsDisposed() => Launch(async () =>
        {
            PackAssets first = await OpenAsync(("hit", Bundle, Objects), ("logo", Bundle, Objects));
            PackAssets second = await OpenAsync(("sky", Bundle, Objects));
            Task<Sprite> sky = second.LoadSpriteAsync("sky");
            await first.LoadAudioAsync("hit");
            Assert.IsNull((await first.LoadSpriteAsync("logo")).texture, "The bundle's own sprite is used.");
            Texture2D texture = (await sky).texture;
            first.Dispose();
            first.Dispose();
            Assert.IsTrue(texture != null);
            second.Dispose();
            Assert.IsEmpty(App.Objects);
        });

        [TestCase("image/png", "PNG")]
        [TestCase(Bundle, Objects)]
        public void ALoadThatOutlivesItsOwnerLeavesNothing(string type, string text) => Launch(async () =>
        {
            PackAssets assets = await OpenAsync(("logo", type, text));
            Task loading = assets.LoadSpriteAsync("logo");
            assets.Dispose();
            await Expect.ErrorAsync<OperationCanceledException>(loading);
            await Until(() => App.Objects.Count == 0);
        });

        [Test]
        public void CancellingOneCallerLeavesAnotherItsAsset() => Launch(async () =>
        {
            using PackAssets assets = await OpenAsync(("logo", "image/png", "PNG"));
            using var cancellation = new CancellationTokenSource();
            Task cancelled = assets.LoadTextureAsync("logo", cancellation.Token);
            Task<Texture2D> kept = assets.LoadTextureAsync("logo");
            cancellation.Cancel();
            await Expect.ErrorAsync<OperationCanceledException>(cancelled);
            Assert.IsTrue(await kept != null);
        });

        [TestCase("other", "audio/wav", "WAV", "no such asset. It has [other]")]
        [TestCase("x", "image/png", "PNG", "it is image/png, and not a sound")]
        [TestCase("x", "audio/wav", "noise", "could not decode the sound")]
        [TestCase("x", Bundle, Objects, "has no AudioClip at \"x\"")]
        [TestCase("x", Bundle, "noise", "Unity 6000.0.36f1 could not open its bundle, which is from \"2022.3.1f1\"")]
        public void AFailureNamesTheAssetAndTheCause(string name, string type, string text, string cause) => Launch(async () =>
        {
            PackAssets assets = await OpenAsync((name, type, text));
            string message = (await Expect.ErrorAsync<AssetLoadException>(assets.LoadAudioAsync("x"))).Message;
            StringAssert.StartsWith("The asset `x` of map/pack-1 ", message);
            StringAssert.Contains(cause, message);
            assets.Dispose();
            Assert.IsEmpty(App.Objects);
        });

        [Test]
        public void AnImageOrFontThatUnityCannotReadIsAFailure() => Launch(async () =>
        {
            using PackAssets assets = await OpenAsync(("logo", "image/png", "noise"), ("font", "font/ttf", "noise"));
            await Expect.ErrorAsync<AssetLoadException>(assets.LoadSpriteAsync("logo"));
            await Expect.ErrorAsync<AssetLoadException>(assets.LoadFontAsync("font"));
        });

        [Test]
        public void WithNoDomainReloadTheNextPlayDoesNotGetAnEarlierBundle() => Launch(async () =>
        {
            PackAssets leaked = await OpenAsync(("hit", Bundle, Objects));
            await leaked.LoadAudioAsync("hit");
            Player.CallAll<RuntimeInitializeOnLoadMethodAttribute>(typeof(PackAssets).Assembly, _ => true);
            Assert.IsEmpty(App.Objects);
            using PackAssets assets = await OpenAsync(("hit", Bundle, Objects));
            AudioClip clip = await assets.LoadAudioAsync("hit");
            leaked.Dispose();
            Assert.IsTrue(clip != null);
        });

        private async Task<PackAssets> OpenAsync(params (string Name, string Type, string Text)[] assets)
        {
            string item = $"map/pack-{++_packs}";
            LocalPack.Write(Folder, item, assets);
            PackHandle handle = await new LocalPacks(Folder, new DeviceInfo(null, "ios", 1)).LoadAsync(item);
            return new PackAssets(handle.Pack);
        }
    }
}
