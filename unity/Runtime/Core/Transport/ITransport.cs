using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Makes single HTTP requests. <see cref="HttpTransport"/> is the usual one.</summary>
    /// <remarks>
    /// It is called on worker threads, several at once. It must follow no redirect. The phone does the retries, the timeouts
    /// and every check, and takes any exception from a transport or its response's body as a failed attempt.
    /// </remarks>
    public interface ITransport
    {
        /// <summary>Whether it can send <c>Accept-Encoding: identity</c> with a range. UnityWebRequest cannot.</summary>
        /// <remarks>If not, the phone resumes only assets, which a CDN does not compress, and fetches other files whole.</remarks>
        bool CanRefuseCompression { get; }

        /// <summary>Sends a request, and returns once the response's headers are here, whatever its status.</summary>
        /// <param name="request">What to send.</param>
        /// <param name="cancellation">Aborts the request.</param>
        Task<TransportResponse> SendAsync(TransportRequest request, CancellationToken cancellation);
    }
}
