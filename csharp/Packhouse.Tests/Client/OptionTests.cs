using System;
using System.Linq;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.Tests
{
    /// <summary>The request hook, and what the phone makes of the app's other input.</summary>
    public class OptionTests
    {
        private readonly World _world = new();

        [TearDown]
        public void Close() => _world.Dispose();

        [Test]
        public async Task TheHookChangesEveryRequestAndReport()
        {
            Phone phone = await _world.OpenAsync(options => options.OnRequest = request =>
            {
                request.Url += "?token=secret";
                request.Headers["X-Build"] = "7";
            });
            await phone.SplashAsync();
            await (await phone.LoadAsync("map/arena")).ConfirmAsync();
            await phone.WaitAsync();
            Assert.That(_world.Cdn.RequestsFor("reports"), Has.Length.EqualTo(1));
            Assert.That(_world.Cdn.Requests.Select(request => new Uri(request.Url).Query), Is.All.EqualTo("?token=secret"));
            Assert.That(_world.Cdn.Requests.Select(request => request.Headers["x-build"]), Is.All.EqualTo("7"));
        }

        [Test]
        public async Task AFileFromTheHooksUrlIsVerifiedAndTheUrlStaysOutOfTheLog()
        {
            Phone phone = await _world.OpenAsync(options => options.OnRequest = request =>
                request.Url = request.Url.Replace(World.Kit.HashOf("arena-1"), World.Kit.HashOf("arena-2")) + "?token=secret");
            CheckResult result = await phone.SplashAsync();
            Assert.That((result.Status, World.Names(result.Items)), Is.EqualTo((CheckStatus.Untrusted, "archer")));
            Assert.That(result.Problems.Single(), Is.Not.StringContaining("secret"));
        }

        [Test]
        public async Task AHookThatThrowsFailsTheAttemptAndTheStoreStillPlays()
        {
            await _world.SyncAsync();
            Phone phone = await _world.OpenAsync(options => options.OnRequest = _ => throw new InvalidOperationException("not signed in"));
            CheckResult result = await phone.SplashAsync();
            Assert.That((result.Status, World.Names(result.Items)), Is.EqualTo((CheckStatus.Offline, "arena-1 archer")));
            StringAssert.Contains("not signed in", result.Problems.Single());
        }

        [Test]
        public async Task AConfigWithAByteOrderMarkAndWindowsLineEndsWorks()
        {
            _world.Config = "\uFEFF" + _world.Config.Replace("\n", "\r\n");
            Assert.That((await _world.SyncAsync()).Status, Is.EqualTo(CheckStatus.Current));
        }

        [TestCase("")]
        [TestCase("Assets/phone.json")]
        [TestCase("{\"format\": 2}")]
        public async Task TextThatIsNoConfigIsRefused(string text)
        {
            _world.Config = text;
            StringAssert.StartsWith("the config ", (await Expect.ErrorAsync<InvalidContentException>(_world.OpenAsync())).Message);
        }

        [Test]
        public async Task ALimitOutOfRangeIsNamed()
        {
            Task opening = _world.OpenAsync(options => options.Limits.Connections = 0);
            StringAssert.Contains("Limits.Connections must be above zero", (await Expect.ErrorAsync<ArgumentException>(opening)).Message);
        }

        [TestCase("arena")]
        [TestCase("map/../state")]
        [TestCase("map/arena\n")]
        public async Task TextThatIsNoItemIsRefusedInTheAppAndInTheEditor(string text)
        {
            IPackSource[] sources = { await _world.OpenAsync(), new LocalPacks(_world.Folder, new DeviceInfo("d", "android", 1)) };
            string[] items = { text };
            foreach (IPackSource source in sources)
            {
                Assert.Throws<ArgumentException>(() => source.LoadAsync(text));
                Assert.Throws<ArgumentException>(() => source.SplashAsync(items));
                Assert.Throws<ArgumentException>(() => source.FetchAsync(items));
                Assert.Throws<ArgumentException>(() => source.GetSplashSizeAsync(items));
                Assert.Throws<ArgumentException>(() => source.GetDownloadSizeAsync(items));
            }
        }
    }
}
