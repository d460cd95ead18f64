using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.Tests
{
    /// <summary>The game's thread does none of the phone's work.</summary>
    /// <remarks>The phone hashes and parses only what it has just read or is about to verify, so those are what is watched.</remarks>
    public class ThreadTests
    {
        [Test]
        public void NoCallReadsWritesOrVerifiesOnTheMainThread() => MainThread.Run(async main =>
        {
            using var world = new World();
            var watcher = new Watcher(main, world.Cdn);
            Phone phone = await world.OpenAsync(watcher.Watch, new FaultyStorage(world.Storage) { OnUse = () => watcher.Note("disk") });
            await UseEveryCallAsync(phone);

            world.Cdn.Folder = "widened";
            world.Cdn.StallsAt = "p/";
            using var cancellation = new CancellationTokenSource();
            Task splash = phone.SplashAsync(cancellation: cancellation.Token);
            await world.Cdn.Stalled;
            cancellation.Cancel();
            await Expect.ErrorAsync<OperationCanceledException>(splash);
            phone.Dispose();
            await phone.CloseAsync();

            Assert.That(main.IsCurrent);
            Assert.That(watcher.OnMainThread, Is.Empty);
            Assert.That(watcher.Seen.Keys, Is.EquivalentTo(new[] { "disk", "signature", "request", "hook", "clock" }));
        });

        [Test]
        public void ProgressMadeOnTheMainThreadArrivesThere() => MainThread.Run(async main =>
        {
            using var world = new World();
            Phone phone = await world.OpenAsync();
            var shown = new List<(bool IsOnMain, float Fraction)>();
            await phone.SplashAsync(progress: new Progress<DownloadProgress>(progress => shown.Add((main.IsCurrent, progress.Fraction))));
            await Task.Yield();
            Assert.That(shown.All(report => report.IsOnMain));
            Assert.That((shown[0].Fraction, shown[^1].Fraction), Is.EqualTo((0f, 1f)));
        });

        [Test]
        public void AGameThatBlocksOnATaskDoesNotDeadlock() => MainThread.Run(async _ =>
        {
            using var world = new World();
            Phone phone = await world.OpenAsync();
            Assert.That(phone.SplashAsync().Result.Status, Is.EqualTo(CheckStatus.Current));
            Assert.That(phone.LoadAsync("map/arena").Result.Pack.Item, Is.EqualTo("map/arena"));
        });

        private static async Task UseEveryCallAsync(Phone phone)
        {
            string[] rare = { "skin/rare" };
            await phone.GetSplashSizeAsync();
            CheckResult result = await phone.SplashAsync();
            await phone.GetDownloadSizeAsync(rare);
            await phone.FetchAsync(rare);
            phone.Own(rare);
            phone.SetAudience(new AudienceInfo("DE"));
            await phone.ResumeAsync();
            await phone.GetEndsAsync();
            await phone.GetItemsAsync();
            await phone.GetFormulasAsync();
            await phone.GetSkippedAsync();
            using (PackHandle handle = await phone.LoadAsync("map/arena"))
            {
                await handle.Pack.Assets["music"].ReadAllBytesAsync();
                await handle.ConfirmAsync();
            }

            using (RoomSeat seat = await phone.JoinAsync(new RoomTable(result.Items), simVersion: 1))
            {
                await seat.ChangeAsync(new RoomTable(await phone.GetItemsAsync()));
                await seat.GetMemberAsync();
                using PackHandle handle = await seat.LoadAsync(World.Kit.HashOf("rare"));
                await handle.FailAsync();
            }

            await phone.ClearUnusedAsync();
            await phone.WaitAsync();
        }

        /// <summary>Notes the thread of each kind of work. Like UnityWebRequest, it gives each response on the main thread.</summary>
        private sealed class Watcher : ITransport, ISignatureVerifier
        {
            private readonly MainThread _main;
            private readonly ITransport _cdn;

            public Watcher(MainThread main, ITransport cdn)
            {
                _main = main;
                _cdn = cdn;
            }

            public ConcurrentDictionary<string, bool> Seen { get; } = new();

            public ConcurrentQueue<string> OnMainThread { get; } = new();

            public bool CanRefuseCompression => false;

            public void Watch(PhoneOptions options)
            {
                options.Transport = this;
                options.Verifier = this;
                options.OnRequest = _ => Note("hook");
                options.Clock = () =>
                {
                    Note("clock");
                    return DateTimeOffset.UnixEpoch;
                };
            }

            public void Note(string work)
            {
                Seen[work] = true;
                if (_main.IsCurrent)
                {
                    OnMainThread.Enqueue($"{work}: {Environment.StackTrace}");
                }
            }

            public bool Verify(byte[] publicKey, byte[] message, byte[] signature)
            {
                Note("signature");
                return new Ed25519Verifier().Verify(publicKey, message, signature);
            }

            public Task<TransportResponse> SendAsync(TransportRequest request, CancellationToken cancellation)
            {
                Note("request");
                var response = new TaskCompletionSource<TransportResponse>();
                _main.Post(_ => Answer(response, request, cancellation), null);
                return response.Task;
            }

            /// <summary>Ends the task with no synchronization context, so that a careless <c>await</c> would go on right here.</summary>
            private void Answer(TaskCompletionSource<TransportResponse> response, TransportRequest request, CancellationToken cancellation)
            {
                SynchronizationContext.SetSynchronizationContext(null);
                response.SetResult(_cdn.SendAsync(request, cancellation).Result);
                SynchronizationContext.SetSynchronizationContext(_main);
            }
        }
    }
}
