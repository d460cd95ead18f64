using System;
using System.IO;
using System.Threading;

namespace Packhouse
{
    /// <summary>The response to one HTTP request, with its body still to be read. Disposing of it aborts the request.</summary>
    public sealed class TransportResponse : IDisposable
    {
        private readonly IDisposable? _request;

        /// <summary>Makes a response.</summary>
        /// <param name="status">The HTTP status.</param>
        /// <param name="body">The body as it arrives, with any <c>Content-Encoding</c> undone.</param>
        /// <param name="request">Anything to dispose of with the body.</param>
        public TransportResponse(int status, Stream body, IDisposable? request = null)
        {
            Status = status;
            Body = body;
            _request = request;
        }

        /// <summary>The HTTP status.</summary>
        public int Status { get; }

        /// <summary>The decoded body. The phone calls only <see cref="Stream.ReadAsync(byte[], int, int, CancellationToken)"/>.</summary>
        public Stream Body { get; }

        /// <summary>The <c>Content-Range</c> header, or null.</summary>
        public string? ContentRange { get; set; }

        /// <summary>The <c>Content-Encoding</c> header, or null.</summary>
        public string? ContentEncoding { get; set; }

        /// <summary>The <c>Content-Length</c> header, or null.</summary>
        public long? ContentLength { get; set; }

        /// <inheritdoc/>
        public void Dispose()
        {
            _request?.Dispose();
            Body.Dispose();
        }
    }
}
