using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.Tests
{
    /// <summary>Handles, and the clearing of packs that none holds.</summary>
    public class HandleTests
    {
        private static readonly string[] Rare = { "skin/rare" };

        private readonly World _world = new();

        [TearDown]
        public void Close() => _world.Dispose();

        [Test]
        public async Task AHandleGivesTheDocumentTheAssetsAndTheDependencies()
        {
            Phone phone = await _world.OpenAsync();
            await phone.SplashAsync();
            using PackHandle handle = await phone.LoadAsync("skin/archer");
            PackAsset twang = handle.Pack.Dependencies["film/bow"].Assets["twang"];
            Assert.That(handle.Pack.Document["text"].AsText(), Is.EqualTo("archer"));
            Assert.That(Encoding.UTF8.GetString(await twang.ReadAllBytesAsync()), Is.EqualTo("ogg"));
            Assert.That((File.ReadAllText(twang.Location), twang.Size, twang.MediaType), Is.EqualTo(("ogg", 3L, "audio/ogg")));
        }

        [Test]
        public async Task ClearingRemovesWhatIsNotRequiredAndSaysHowMuch()
        {
            Phone phone = await _world.OpenAsync();
            await phone.SplashAsync(Rare);
            long before = StoreBytes();
            long freed = await phone.ClearUnusedAsync();
            Assert.That(freed, Is.GreaterThan(0).And.EqualTo(before - StoreBytes()));
            Assert.That(World.Names(await phone.GetItemsAsync()), Is.EqualTo("arena-1 archer"));
            Assert.That(await phone.ClearUnusedAsync(), Is.EqualTo(0));
            Assert.That((await phone.FetchAsync(Rare)).Items.Keys, Has.Member("skin/rare"));
        }

        [Test]
        public async Task ClearingKeepsAnOwnedItem()
        {
            Phone phone = await _world.OpenAsync(options => options.Owned = Rare);
            await phone.SplashAsync();
            await phone.ClearUnusedAsync();
            Assert.That(World.Names(await phone.GetItemsAsync()), Is.EqualTo("arena-1 archer rare"));
        }

        [Test]
        public async Task APackStaysUntilItsLastHandleIsDisposed()
        {
            Phone phone = await _world.OpenAsync();
            await phone.SplashAsync(Rare);
            PackHandle first = await phone.LoadAsync("skin/rare");
            PackHandle second = await phone.LoadAsync("skin/rare");
            first.Dispose();
            first.Dispose();
            await phone.ClearUnusedAsync();
            Assert.That(_world.HasPack("rare"));
            second.Dispose();
            await phone.ClearUnusedAsync();
            Assert.That(_world.HasPack("rare"), Is.False);
        }

        [Test]
        public async Task ClearingRemovesAnAbandonedDownloadAndKeepsOneThatGoesOn()
        {
            _world.Cdn.StallsAt = "b/";
            Phone phone = await _world.OpenAsync();
            _ = phone.FetchAsync(new[] { "map/arena" });
            await _world.Cdn.Stalled;
            await phone.ClearUnusedAsync();
            Assert.That(_world.Storage.List("b").Keys.Single(), Is.StringEnding(".part"));
            await phone.CloseAsync();

            await (await _world.OpenAsync()).ClearUnusedAsync();
            Assert.That(_world.Storage.List("b"), Is.Empty);
        }

        [Test]
        public async Task AFailureThatNobodyAwaitsOutlastsClosingThePhone()
        {
            Phone phone = await _world.OpenAsync();
            await phone.SplashAsync();
            PackHandle handle = await phone.LoadAsync("map/arena");
            _ = handle.FailAsync();
            await phone.CloseAsync();
            handle.Dispose();
            Assert.That(World.Names((await _world.SyncAsync()).Items), Is.EqualTo("archer"));
        }

        [Test]
        public async Task ReadingAnAssetThatWasRemovedSaysToKeepTheHandle()
        {
            Phone phone = await _world.OpenAsync();
            await phone.SplashAsync();
            PackHandle handle = await phone.LoadAsync("skin/archer");
            handle.Dispose();
            _world.Cdn.Folder = "killed";
            await phone.SplashAsync();
            Task reading = handle.Pack.Dependencies["film/bow"].Assets["twang"].ReadAllBytesAsync();
            StringAssert.Contains("Keep its handle", (await Expect.ErrorAsync<IOException>(reading)).Message);
        }

        private long StoreBytes() => new DirectoryInfo(_world.Folder).GetFiles("*", SearchOption.AllDirectories).Sum(file => file.Length);
    }
}
