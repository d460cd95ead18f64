using System.Globalization;
using System.Linq;
using System.Threading.Tasks;
using NUnit.Framework;
using Packhouse.Kit;

namespace Packhouse.Tests
{
    /// <summary>The size of a download before it starts, and its progress.</summary>
    public class SizeTests
    {
        // The kit's own total for the required items of `first`.
        private const long RequiredBytes = 740;
        private static readonly string[] Rare = { "skin/rare" };

        private readonly World _world = new();

        [TearDown]
        public void Close() => _world.Dispose();

        [Test]
        public async Task TheSplashsSizeIsItsTotalAndAskingFetchesNoPack()
        {
            Phone phone = await _world.OpenAsync();
            Assert.That(await phone.GetSplashSizeAsync(), Is.EqualTo(RequiredBytes));
            Assert.That(_world.Cdn.Requests.Select(request => KitTransport.PathOf(request)[0]).Distinct(), Is.EquivalentTo("hi"));

            var shown = new ProgressLog();
            await phone.SplashAsync(progress: shown);
            Assert.That(shown.First(), Is.EqualTo(new DownloadProgress(0, RequiredBytes)));
            Assert.That(shown.Last(), Is.EqualTo(new DownloadProgress(RequiredBytes, RequiredBytes)));
            Assert.That(await phone.GetSplashSizeAsync(), Is.EqualTo(0));
        }

        [Test]
        public async Task TheSizeOfItemsIsTheTotalOfFetchingThem()
        {
            Phone phone = await _world.OpenAsync();
            long size = await phone.GetDownloadSizeAsync(new[] { "skin/rare", "skin/rare", "skin/unknown", "skin/glass" });
            Assert.That(await phone.GetSplashSizeAsync(Rare), Is.EqualTo(RequiredBytes + size));
            var shown = new ProgressLog();
            await phone.FetchAsync(Rare, shown);
            Assert.That(shown.Last().Total, Is.EqualTo(size));
            Assert.That(await phone.GetDownloadSizeAsync(Rare), Is.EqualTo(0));
        }

        [Test]
        public async Task OfflineTheSizeGoesByTheStoredListAfterOneRequest()
        {
            Phone phone = await _world.OpenAsync();
            _world.Cdn.Folder = null;
            Assert.That(await phone.GetSplashSizeAsync(), Is.EqualTo(0));
            Assert.That(_world.Cdn.Requests.Count, Is.EqualTo(1));
            _world.Cdn.Folder = "first";
            await phone.GetSplashSizeAsync();
            _world.Cdn.Folder = null;
            Assert.That(await phone.GetSplashSizeAsync(), Is.EqualTo(RequiredBytes));
        }

        [Test]
        public async Task AskingForASizeDoesNotHideThatTheSplashFailed()
        {
            _world.Cdn.Folder = null;
            Phone phone = await _world.OpenAsync();
            await phone.SplashAsync();
            _world.Cdn.Folder = "first";
            await phone.GetSplashSizeAsync();
            Assert.That((await phone.WaitAsync())!.Status, Is.EqualTo(CheckStatus.Offline));
        }

        [TestCase(0, 1, "0.0 / 0.1")]
        [TestCase(1, 1, "0.1 / 0.1")]
        [TestCase(1_250_000, 3_400_000, "1.2 / 3.4")]
        [TestCase(3_399_999, 3_400_000, "3.3 / 3.4")]
        public void TheTextRoundsTheTotalUpAndTheCountDownInAnyCulture(int done, int total, string text)
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = culture;
            Assert.That(new DownloadProgress(done, total).Text, Is.EqualTo($"Downloading new content… {text} MB"));
        }
    }
}
