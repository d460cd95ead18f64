using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Makes requests with UnityWebRequest, which uses the device's proxy and trust store.</summary>
    /// <remarks>Requests move only while the main thread runs frames, so never block that thread on one of the phone's tasks.</remarks>
    public sealed class UnityTransport : ITransport, IDisposable
    {
        private readonly SynchronizationContext _mainThread = MainThread.Require("new UnityTransport()");

        // Only the main thread uses these.
        private readonly HashSet<WebCall> _running = new();
        private bool _isDisposed;

        /// <inheritdoc/>
        public bool CanRefuseCompression => false;

        /// <inheritdoc/>
        public async Task<TransportResponse> SendAsync(TransportRequest request, CancellationToken cancellation)
        {
            var call = new WebCall(_mainThread, ended => _running.Remove(ended));
            using (cancellation.Register(call.Cancel))
            {
                _mainThread.Post(_ => Start(call, request), null);
                return await call.Response.ConfigureAwait(false);
            }
        }

        /// <summary>Aborts every request at once. Call it on the main thread.</summary>
        public void Dispose()
        {
            _isDisposed = true;
            foreach (WebCall call in _running.ToList())
            {
                call.Abort();
            }
        }

        private void Start(WebCall call, TransportRequest request)
        {
            if (_isDisposed)
            {
                call.Abort();
                return;
            }

            _running.Add(call);
            call.Start(request);
        }
    }
}
