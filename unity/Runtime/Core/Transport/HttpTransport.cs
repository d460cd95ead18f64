using System;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Makes requests with <see cref="HttpClient"/>. It uses the machine's proxy and trust store, and asks for gzip.</summary>
    public sealed class HttpTransport : ITransport, IDisposable
    {
        // The phone limits its own connections. Mono would otherwise allow only two to a server.
        private const int MaxConnections = 256;

        // How much of a disposed response HttpClient goes on to download, so that it can keep the connection.
        private const int MaxDrainedBytes = 1024 * 1024;

        // Nothing reads these bytes, so all threads can share them.
        private static readonly byte[] DiscardedBytes = new byte[16 * 1024];

        private readonly HttpClient _client;

        /// <summary>Makes a transport with its own connections. Threads may share it.</summary>
        public HttpTransport()
        {
            var handler = new HttpClientHandler { AllowAutoRedirect = false, UseCookies = false };
            _client = new HttpClient(handler) { Timeout = Timeout.InfiniteTimeSpan };
        }

        /// <inheritdoc/>
        public bool CanRefuseCompression => true;

        /// <inheritdoc/>
        public async Task<TransportResponse> SendAsync(TransportRequest request, CancellationToken cancellation)
        {
            HttpRequestMessage message = MakeMessage(request);
            ServicePointManager.FindServicePoint(message.RequestUri).ConnectionLimit = MaxConnections;
            HttpResponseMessage response = await _client
                .SendAsync(message, HttpCompletionOption.ResponseHeadersRead, cancellation)
                .ConfigureAwait(false);
            Stream wire = await response.Content.ReadAsStreamAsync().ConfigureAwait(false);
            Stream body = wire;
            string? encoding = response.Content.Headers.ContentEncoding.FirstOrDefault()?.ToLowerInvariant();
            if (encoding is "gzip" or "x-gzip")
            {
                body = new GZipStream(wire, CompressionMode.Decompress);
            }

            return new TransportResponse((int)response.StatusCode, body, new Cleanup(() => Close(response, wire)))
            {
                ContentRange = response.Content.Headers.ContentRange?.ToString(),
                ContentEncoding = encoding,
                ContentLength = response.Content.Headers.ContentLength,
            };
        }

        /// <inheritdoc/>
        public void Dispose() => _client.Dispose();

        /// <summary>Disposes of a response, and closes its connection if the body is still arriving.</summary>
        /// <remarks>Only a read that is cancelled while it waits does that. Without one, a paused download would keep using the line.</remarks>
        private static void Close(HttpResponseMessage response, Stream wire)
        {
            using var abort = new CancellationTokenSource();
            try
            {
                int discarded = 0;
                while (discarded < MaxDrainedBytes)
                {
                    Task<int> read = wire.ReadAsync(DiscardedBytes, 0, DiscardedBytes.Length, abort.Token);
                    if (!read.IsCompletedSuccessfully || read.Result == 0)
                    {
                        break;
                    }

                    discarded += read.Result;
                }

                abort.Cancel();
            }
            catch (Exception error) when (error is IOException or InvalidOperationException or NotSupportedException)
            {
                // The connection is closed already, or the phone's own read is being cancelled.
            }
            finally
            {
                response.Dispose();
            }
        }

        private static HttpRequestMessage MakeMessage(TransportRequest request)
        {
            var message = new HttpRequestMessage(HttpMethod.Get, request.Url);
            if (request.Body is not null)
            {
                message.Method = HttpMethod.Post;
                message.Content = new ByteArrayContent(request.Body);
                message.Content.Headers.Add("Content-Type", "application/json");
            }

            foreach ((string name, string value) in request.Headers)
            {
                message.Headers.TryAddWithoutValidation(name, value);
            }

            // A range of a compressed response would count compressed bytes.
            message.Headers.Add("Accept-Encoding", request.Headers.ContainsKey("Range") ? "identity" : "gzip");
            return message;
        }
    }
}
