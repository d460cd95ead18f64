using System;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.Unity.Tests
{
    public sealed class TransportTests : InFakeUnity
    {
        [TestCase(200, 0)]
        [TestCase(200, 1)]
        [TestCase(200, 1_000_000)]
        [TestCase(404, 10)]
        [TestCase(503, 0)]
        public void GivesTheStatusAndTheWholeBody(int status, int size) => Launch(async () =>
        {
            byte[] body = RandomBytes(size);
            Server.Answer = (_, connection) => Server.Send(connection, status, body);
            using TransportResponse response = await SendAsync();
            Assert.AreEqual(status, response.Status);
            Assert.AreEqual(size, response.ContentLength);
            Assert.IsTrue(body.SequenceEqual(await ReadAsync(response, new MemoryStream())));
            Assert.IsEmpty(App.Requests);
        });

        [Test]
        public void PostsJsonWithTheHooksHeaders() => Launch(async () =>
        {
            var request = new TransportRequest($"{Server.Url}/reports", Encoding.UTF8.GetBytes("{\"a\":1}"));
            request.Headers["X-Token"] = "secret";
            Assert.AreEqual(204, (await SendAsync(request)).Status);
            foreach (string part in new[] { "POST /reports ", "Content-Type: application/json\n", "X-Token: secret\n", "\n{\"a\":1}" })
            {
                StringAssert.Contains(part, Server.Requests.Single());
            }
        });

        [Test]
        public void PassesOnABodyThatUnityHasDecodedAndSaysThatItWasEncoded() => Launch(async () =>
        {
            var compressed = new MemoryStream();
            using (var gzip = new GZipStream(compressed, CompressionMode.Compress))
            {
                gzip.Write(new byte[5000]);
            }

            Server.Answer = (_, connection) => Server.Send(connection, 200, compressed.ToArray(), "Content-Encoding: gzip\r\n");
            using TransportResponse response = await SendAsync();
            Assert.AreEqual("gzip", response.ContentEncoding);
            Assert.AreEqual(new byte[5000], await ReadAsync(response, new MemoryStream()));
        });

        [Test]
        public void FollowsNoRedirect() => Launch(async () =>
        {
            Server.Answer = (_, connection) => Server.Send(connection, 302, Array.Empty<byte>(), $"Location: {Server.Url}/other\r\n");
            Assert.AreEqual(302, (await SendAsync()).Status);
            Assert.AreEqual(1, Server.Requests.Count);
        });

        [Test]
        public void ABodyThatBreaksOffGivesWhatArrivedAndThenFails() => Launch(async () =>
        {
            Server.Answer = (_, connection) => Server.Send(connection, 200, RandomBytes(300), length: 1000);
            var received = new MemoryStream();
            await Expect.ErrorAsync<IOException>(ReadAsync(await SendAsync(), received));
            Assert.AreEqual(RandomBytes(300), received.ToArray());
        });

        [Test]
        public void AResponseThatRunsAheadOfItsReaderIsAbortedAndLosesNothingThatWasHeld() => Launch(async () =>
        {
            byte[] body = RandomBytes(ArrivingBody.MaxUnreadBytes + 1_000_000);
            Server.Answer = (_, connection) => Server.Send(connection, 200, body);
            using TransportResponse response = await SendAsync();
            await Until(() => App.Requests.Count == 0);
            var received = new MemoryStream();
            StringAssert.Contains("ran ahead", (await Expect.ErrorAsync<IOException>(ReadAsync(response, received))).Message);
            Assert.That(received.Length, Is.InRange(ArrivingBody.MaxUnreadBytes - 65_536L, (long)ArrivingBody.MaxUnreadBytes));
            Assert.IsTrue(body.AsSpan().StartsWith(received.ToArray()));
        });

        [Test]
        public async Task ABodyOfAnyLengthPassesWhileItsReaderKeepsUp()
        {
            var body = new ArrivingBody(() => { });
            byte[] piece = new byte[65_536];
            for (int passed = 0; passed < 3 * ArrivingBody.MaxUnreadBytes; passed += piece.Length)
            {
                Assert.IsTrue(body.TryAppend(piece, piece.Length));
                Assert.AreEqual(piece.Length, await body.ReadAsync(piece));
            }
        }

        [Test]
        public void ThePhoneResumesAnAssetWithARange() => Launch(async () =>
        {
            Server.Answer = (request, connection) =>
            {
                if (!request.StartsWith("GET /b/da65766a", StringComparison.Ordinal))
                {
                    Server.AnswerFromKit(request, connection);
                    return;
                }

                byte[] music = File.ReadAllBytes($"conformance/cdn/common{request.Split(' ')[1]}");
                if (request.Contains("Range: bytes=3-"))
                {
                    Server.Send(connection, 206, music[3..], "Content-Range: bytes 3-6/7\r\n");
                    return;
                }

                Server.Send(connection, 200, music[..3], length: music.Length);
            };
            Assert.AreEqual(CheckStatus.Current, (await (await OpenPhoneAsync()).SplashAsync()).Status);
            Assert.AreEqual(1, Server.Requests.Count(request => request.Contains("Range")));
        });

        [Test]
        public void CancellingAbortsARequestThatHasNoAnswer() => Launch(async () =>
        {
            Server.Answer = (_, connection) => Server.Stall(connection);
            using var cancellation = new CancellationTokenSource();
            Task sending = SendAsync(cancellation: cancellation.Token);
            await Until(() => !Server.Requests.IsEmpty);
            await Task.Run(cancellation.Cancel);
            await Expect.ErrorAsync<OperationCanceledException>(sending);
            await Until(() => App.Requests.Count == 0);
        });

        [Test]
        public void ARequestThatIsCancelledDuringAPauseNeverStarts() => Launch(async () =>
        {
            using var cancellation = new CancellationTokenSource();
            Task sending = new UnityTransport().SendAsync(new TransportRequest(Server.Url), cancellation.Token);
            cancellation.Cancel();

            // The main thread is blocked here, as it is in a paused app.
            Assert.AreEqual(0, Task.WaitAny(new[] { sending }, TimeSpan.FromSeconds(60)));
            await SendAsync();
            Assert.AreEqual(1, Server.Requests.Count);
        });

        [Test]
        public void DisposingOfAResponseAbortsItsRequest() => Launch(async () =>
        {
            Server.Answer = (_, connection) =>
            {
                Server.Send(connection, 200, new byte[1], length: 2);
                Server.Stall(connection);
            };
            TransportResponse response = await SendAsync();
            Assert.AreEqual(1, App.Requests.Count);
            await Task.Run(response.Dispose);
            await Until(() => App.Requests.Count == 0);
        });

        [Test]
        public void DisposingOfTheTransportAbortsAtOnceAndRefusesLaterRequests() => Launch(async () =>
        {
            Server.Answer = (_, connection) => Server.Stall(connection);
            var transport = new UnityTransport();
            Task sending = transport.SendAsync(new TransportRequest(Server.Url), default);
            await Until(() => !Server.Requests.IsEmpty);
            transport.Dispose();
            Assert.IsEmpty(App.Requests);
            await Expect.ErrorAsync<IOException>(sending);
            await Expect.ErrorAsync<IOException>(transport.SendAsync(new TransportRequest(Server.Url), default));
        });

        [Test]
        public void AConnectionThatIsClosedWithNoAnswerFails() => Launch(async () =>
        {
            Server.Answer = (_, _) => { };
            await Expect.ErrorAsync<IOException>(SendAsync());
            Assert.IsEmpty(App.Requests);
        });

        [Test]
        public void UnitysRefusalOfHttpIsAmongTheProblems() => Launch(async () =>
        {
            App.AllowsHttp = false;
            CheckResult result = await (await OpenPhoneAsync()).SplashAsync();
            Assert.AreEqual(CheckStatus.Offline, result.Status);
            StringAssert.Contains("Insecure connection not allowed", result.Problems.Single());
            Assert.IsEmpty(App.Requests);
        });

        private static byte[] RandomBytes(int size)
        {
            byte[] bytes = new byte[size];
            new Random(1).NextBytes(bytes);
            return bytes;
        }

        /// <summary>Reads to the end on a worker, in pieces that do not line up with those that arrive.</summary>
        private static Task<byte[]> ReadAsync(TransportResponse response, MemoryStream received) => Task.Run(async () =>
        {
            await response.Body.CopyToAsync(received, 10_007);
            return received.ToArray();
        });

        /// <summary>Sends from a worker, as a phone does.</summary>
        private Task<TransportResponse> SendAsync(TransportRequest? request = null, CancellationToken cancellation = default)
        {
            var transport = new UnityTransport();
            return Task.Run(() => transport.SendAsync(request ?? new TransportRequest(Server.Url), cancellation));
        }
    }
}
