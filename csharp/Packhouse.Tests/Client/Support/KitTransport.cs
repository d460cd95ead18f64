using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse.Tests
{
    /// <summary>Answers from a CDN folder of the kit, with no socket. tests/csharp has the tests of real HTTP.</summary>
    internal sealed class KitTransport : ITransport
    {
        public const string Url = "http://127.0.0.1:1";

        private readonly TaskCompletionSource<bool> _stalled = new(TaskCreationOptions.RunContinuationsAsynchronously);

        /// <summary>The folder of <c>conformance/cdn</c> to serve, or null to be out of reach.</summary>
        public string? Folder { get; set; } = "first";

        /// <summary>A file whose path begins with this stalls half way, until its request is cancelled.</summary>
        public string? StallsAt { get; set; }

        /// <summary>Ends when a download has stalled.</summary>
        public Task Stalled => _stalled.Task;

        public bool CanRefuseCompression { get; set; } = true;

        public ConcurrentQueue<TransportRequest> Requests { get; } = new();

        public static string PathOf(TransportRequest request) => new Uri(request.Url).AbsolutePath.TrimStart('/');

        /// <summary>Returns the requests whose path begins with this.</summary>
        public TransportRequest[] RequestsFor(string start) =>
            Requests.Where(request => PathOf(request).StartsWith(start, StringComparison.Ordinal)).ToArray();

        public Task<TransportResponse> SendAsync(TransportRequest request, CancellationToken cancellation)
        {
            Requests.Enqueue(request);
            return Task.FromResult(Answer(request));
        }

        private TransportResponse Answer(TransportRequest request)
        {
            if (Folder is null)
            {
                throw new IOException("There is no network.");
            }

            string path = PathOf(request);
            string? file = new[] { Folder, "common" }.Select(folder => $"conformance/cdn/{folder}/{path}").FirstOrDefault(File.Exists);
            if (file is null)
            {
                return new TransportResponse(request.Body is null ? 404 : 204, Stream.Null);
            }

            byte[] bytes = File.ReadAllBytes(file);
            if (StallsAt is not null && path.StartsWith(StallsAt, StringComparison.Ordinal))
            {
                return new TransportResponse(200, new StallingStream(bytes[..(bytes.Length / 2)], _stalled));
            }

            if (request.Headers.TryGetValue("Range", out string? range))
            {
                string offset = range["bytes=".Length..^1];
                var rest = new MemoryStream(bytes[int.Parse(offset, CultureInfo.InvariantCulture)..]);
                return new TransportResponse(206, rest) { ContentRange = $"bytes {offset}-{bytes.Length - 1}/{bytes.Length}" };
            }

            return new TransportResponse(200, new MemoryStream(bytes));
        }

        private sealed class StallingStream : MemoryStream
        {
            private readonly TaskCompletionSource<bool> _stalled;

            public StallingStream(byte[] bytes, TaskCompletionSource<bool> stalled)
                : base(bytes)
            {
                _stalled = stalled;
            }

            public override async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken)
            {
                if (Position == Length)
                {
                    _stalled.TrySetResult(true);
                    await Task.Delay(Timeout.Infinite, cancellationToken);
                }

                return Read(buffer, offset, count);
            }
        }
    }
}
