using System;
using System.Globalization;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine.Networking;

namespace Packhouse
{
    /// <summary>One UnityWebRequest, whose response a worker thread reads as it arrives.</summary>
    /// <remarks><see cref="Response"/> and <see cref="Cancel"/> are for any thread. All else runs on the main thread.</remarks>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Design", "CA1001", Justification = "Every way to end disposes of the request.")]
    internal sealed class WebCall
    {
        private readonly TaskCompletionSource<TransportResponse> _response = new(TaskCreationOptions.RunContinuationsAsynchronously);
        private readonly SynchronizationContext _mainThread;
        private readonly Action<WebCall> _onEnded;
        private readonly ArrivingBody _body;
        private UnityWebRequest? _request;

        public WebCall(SynchronizationContext mainThread, Action<WebCall> onEnded)
        {
            _mainThread = mainThread;
            _onEnded = onEnded;
            _body = new ArrivingBody(onClosed: Cancel);
        }

        /// <summary>Ends at the body's first bytes, or with the request. Unity has no event for the headers alone.</summary>
        public Task<TransportResponse> Response => _response.Task;

        public void Start(TransportRequest request)
        {
            if (Response.IsCanceled)
            {
                Release();
                return;
            }

            try
            {
                _request = new UnityWebRequest(request.Url, request.Body is null ? "GET" : "POST");
                Configure(_request, request);
                _request.SendWebRequest().completed += _ => Complete();
            }
            catch (Exception error)
            {
                // Unity throws for a malformed header, and for http:// unless the player's settings allow it.
                End(error.Message);
            }
        }

        /// <summary>Cancels the response at once, and aborts the request at the next frame.</summary>
        public void Cancel()
        {
            _response.TrySetCanceled();
            _mainThread.Post(_ => Abort(), null);
        }

        public void Abort() => End("the request was aborted");

        private void Configure(UnityWebRequest web, TransportRequest request)
        {
            web.redirectLimit = 0;
            web.downloadHandler = new Receiver(this);
            if (request.Body is not null)
            {
                web.uploadHandler = new UploadHandlerRaw(request.Body) { contentType = "application/json" };
                web.useHttpContinue = false;
            }

            foreach ((string name, string value) in request.Headers)
            {
                web.SetRequestHeader(name, value);
            }
        }

        /// <summary>Returns false to make Unity abort the request.</summary>
        private bool Receive(byte[] data, int count)
        {
            Respond();
            return _body.TryAppend(data, count);
        }

        private void Complete()
        {
            if (_request is null)
            {
                return;
            }

            Respond();

            // A protocol error is a whole response, with a status such as 404.
            bool isWhole = _request.result is UnityWebRequest.Result.Success or UnityWebRequest.Result.ProtocolError;
            End(isWhole ? null : _request.error ?? "the request failed");
        }

        /// <summary>Hands out the response, once, if the server has given a status.</summary>
        private void Respond()
        {
            if (Response.IsCompleted || _request is null || _request.responseCode <= 0)
            {
                return;
            }

            var response = new TransportResponse((int)_request.responseCode, _body)
            {
                ContentRange = _request.GetResponseHeader("Content-Range"),
                ContentEncoding = _request.GetResponseHeader("Content-Encoding")?.ToLowerInvariant(),
            };
            if (long.TryParse(_request.GetResponseHeader("Content-Length"), NumberStyles.None, CultureInfo.InvariantCulture, out long length))
            {
                response.ContentLength = length;
            }

            _response.TrySetResult(response);
        }

        /// <summary>Tells the reader how the request ended, unless it has been told already.</summary>
        private void End(string? failure)
        {
            _body.End(failure);
            if (!Response.IsCompleted)
            {
                _response.TrySetException(new IOException(failure ?? "the server gave no status"));
            }

            Release();
        }

        private void Release()
        {
            UnityWebRequest? request = _request;
            _request = null;
            request?.Abort();
            request?.Dispose();
            _onEnded(this);
        }

        private sealed class Receiver : DownloadHandlerScript
        {
            private const int BufferBytes = 64 * 1024;

            private readonly WebCall _call;

            // Without a buffer of its own, Unity would allocate one for each piece.
            public Receiver(WebCall call)
                : base(new byte[BufferBytes])
            {
                _call = call;
            }

            protected override bool ReceiveData(byte[] data, int dataLength) => _call.Receive(data, dataLength);
        }
    }
}
