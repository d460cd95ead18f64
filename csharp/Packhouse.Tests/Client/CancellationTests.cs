using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.Tests
{
    public class CancellationTests
    {
        private readonly World _world = new();
        private readonly CancellationTokenSource _cancellation = new();

        [TearDown]
        public void Close() => _world.Dispose();

        [TestCase("b/", true, true)]
        [TestCase("p/", true, true)]
        [TestCase("b/", false, true)]
        [TestCase("p/", false, false)]
        public async Task ACancelledDownloadIsResumedUnlessItMayBeCompressed(string folder, bool canRefuseCompression, bool isResumed)
        {
            _world.Cdn.StallsAt = folder;
            _world.Cdn.CanRefuseCompression = canRefuseCompression;
            Phone phone = await _world.OpenAsync();
            await CancelWhenStalledAsync(phone.SplashAsync(cancellation: _cancellation.Token));
            Assert.That(await phone.GetItemsAsync(), Is.Empty);

            _world.Cdn.StallsAt = null;
            Assert.That(World.Names((await phone.SplashAsync()).Items), Is.EqualTo("arena-1 archer"));
            Assert.That(_world.Cdn.RequestsFor(folder).Any(request => request.Headers.ContainsKey("Range")), Is.EqualTo(isResumed));
        }

        [Test]
        public async Task CancellingAfterTheDeadlineStopsTheBackgroundDownload()
        {
            _world.Cdn.StallsAt = "b/";
            Phone phone = await _world.OpenAsync(options => options.Limits.SplashTimeout = TimeSpan.FromMilliseconds(1));
            await phone.SplashAsync(cancellation: _cancellation.Token);
            await _world.Cdn.Stalled;
            _cancellation.Cancel();
            CheckResult? result = await phone.WaitAsync();
            Assert.That(result!.Status, Is.EqualTo(CheckStatus.Waiting));
            Assert.That(result.Problems, Is.EqualTo(new[] { "the check was cancelled" }));
        }

        [Test]
        public async Task CancellingOneCallLeavesAnotherThatWantsTheSameFile()
        {
            _world.Cdn.StallsAt = "b/";
            Phone phone = await _world.OpenAsync();
            Task cancelled = phone.FetchAsync(new[] { "map/arena" }, cancellation: _cancellation.Token);
            await _world.Cdn.Stalled;
            _world.Cdn.StallsAt = null;
            Task<CheckResult> other = phone.FetchAsync(new[] { "map/arena" });
            await CancelWhenStalledAsync(cancelled);
            Assert.That(World.Names((await other).Items), Is.EqualTo("arena-1"));
        }

        [Test]
        public async Task ACancelledJoinKeepsNoPackFromBeingCleared()
        {
            Phone phone = await _world.OpenAsync();
            var table = new RoomTable((await phone.FetchAsync(new[] { "skin/rare" })).Items);
            _world.Cdn.StallsAt = "h/";
            await CancelWhenStalledAsync(phone.JoinAsync(table, simVersion: 1, cancellation: _cancellation.Token));
            await phone.ClearUnusedAsync();
            Assert.That(_world.HasPack("rare"), Is.False);
        }

        [Test]
        public async Task ACallThatIsAlreadyCancelledDoesNothing()
        {
            var storage = new FaultyStorage(_world.Storage);
            Phone phone = await _world.OpenAsync(storage: storage);
            var cancelled = new CancellationToken(canceled: true);
            Task[] calls =
            {
                phone.SplashAsync(cancellation: cancelled),
                phone.GetSplashSizeAsync(cancellation: cancelled),
                phone.LoadAsync("map/arena", cancelled),
                phone.ClearUnusedAsync(cancelled),
            };
            foreach (Task call in calls)
            {
                await Expect.ErrorAsync<OperationCanceledException>(call);
            }

            Assert.That((_world.Cdn.Requests.Count, storage.WriteCount), Is.EqualTo((0, 0)));
        }

        [Test]
        public async Task DisposingOfThePhoneEndsItsCallsAndRefusesMore()
        {
            _world.Cdn.StallsAt = "b/";
            Phone phone = await _world.OpenAsync();
            Task splash = phone.SplashAsync();
            await _world.Cdn.Stalled;
            phone.Dispose();
            await Expect.ErrorAsync<OperationCanceledException>(splash);
            Assert.Throws<ObjectDisposedException>(() => phone.GetItemsAsync());
        }

        [Test]
        public async Task CancellingClosesARealConnection()
        {
            var server = new TcpListener(IPAddress.Loopback, port: 0);
            server.Start();
            _world.Config = World.Kit.ReadConfig("live", $"http://{server.LocalEndpoint}");
            Phone phone = await _world.OpenAsync(options => options.Transport = null);
            Task splash = phone.SplashAsync(cancellation: _cancellation.Token);
            using TcpClient connection = await server.AcceptTcpClientAsync();
            server.Stop();
            using var request = new StreamReader(connection.GetStream());
            Assert.That(await request.ReadLineAsync(), Is.EqualTo("GET /h/live.json HTTP/1.1"));

            _cancellation.Cancel();
            await Expect.ErrorAsync<OperationCanceledException>(splash);
            Task untilClosed = request.ReadToEndAsync();
            Assert.That(await Task.WhenAny(untilClosed, Task.Delay(TimeSpan.FromSeconds(30))), Is.SameAs(untilClosed));
        }

        private async Task CancelWhenStalledAsync(Task call)
        {
            await _world.Cdn.Stalled;
            _cancellation.Cancel();
            await Expect.ErrorAsync<OperationCanceledException>(call);
            Assert.That(call.IsCanceled);
        }
    }
}
