using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>One HTTP request and its response. Whatever the transport or the server does, each step ends in time.</summary>
    /// <remarks>Each step throws <see cref="UnavailableException"/> if it fails, stalls or is too slow.</remarks>
    internal sealed class Exchange : IDisposable
    {
        private const int MinBytesPerSecond = 1000;

        private readonly string _name;
        private readonly TimeSpan _stall;
        private readonly CancellationToken _cancellation;
        private readonly CancellationTokenSource _abort;
        private readonly Stopwatch _readingTime = new();
        private TransportResponse? _response;
        private long _received;

        /// <param name="name">What an error calls the request. It is no URL, because a hook may have put a secret in that.</param>
        /// <param name="stall">How long each step may take.</param>
        /// <param name="cancellation">Ends any step with an <see cref="OperationCanceledException"/>.</param>
        public Exchange(string name, TimeSpan stall, CancellationToken cancellation)
        {
            _name = name;
            _stall = stall;
            _cancellation = cancellation;
            _abort = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        }

        /// <summary>Whether the response is compressed on the wire.</summary>
        public bool IsEncoded => _response!.ContentEncoding is not (null or "" or "identity");

        public async Task<TransportResponse> SendAsync(App app, TransportRequest request)
        {
            _cancellation.ThrowIfCancellationRequested();
            _response = await StepAsync(Send, late => late.Dispose());
            return _response;

            Task<TransportResponse> Send()
            {
                app.OnRequest?.Invoke(request);
                return app.Transport.SendAsync(request, _abort.Token);
            }
        }

        /// <summary>Reads the next piece of the body, and returns its length. That is 0 at the end.</summary>
        public async Task<int> ReadAsync(byte[] buffer)
        {
            if (_readingTime.Elapsed.TotalSeconds > _stall.TotalSeconds + (double)_received / MinBytesPerSecond)
            {
                throw new UnavailableException($"{_name} arrives too slowly");
            }

            _readingTime.Start();
            int count = await StepAsync(() => _response!.Body.ReadAsync(buffer, 0, buffer.Length, _abort.Token), _ => { });
            _readingTime.Stop();
            _received += count;
            if (count == 0 && !IsEncoded && _received < _response!.ContentLength)
            {
                throw new UnavailableException($"{_name} broke off");
            }

            return count;
        }

        public void Dispose()
        {
            try
            {
                _response?.Dispose();
            }
            catch (Exception)
            {
                // Mono's streams can throw when they are closed during a read. The request is over either way.
            }

            _abort.Dispose();
        }

        /// <summary>Runs a step of the transport. One that ignores its cancellation is left behind, and its result discarded.</summary>
        private async Task<T> StepAsync<T>(Func<Task<T>> start, Action<T> discard)
        {
            try
            {
                _abort.CancelAfter(_stall);
                Task<T> step = start();
                if (!await step.EndsBeforeAsync(_abort.Token))
                {
                    _ = DiscardAsync(step, discard);
                }
                else if (!_abort.IsCancellationRequested || step.IsCompletedSuccessfully)
                {
                    _abort.CancelAfter(Timeout.Infinite);
                    _cancellation.ThrowIfCancellationRequested();
                    return await step;
                }
            }
            catch (Exception error)
            {
                _cancellation.ThrowIfCancellationRequested();
                throw new UnavailableException($"{_name}: {error.GetBaseException().Message}");
            }

            _cancellation.ThrowIfCancellationRequested();
            throw new UnavailableException($"{_name}: the server has stalled");
        }

        private static async Task DiscardAsync<T>(Task<T> step, Action<T> discard)
        {
            try
            {
                discard(await step);
            }
            catch (Exception)
            {
                // Nobody waits for this step any more.
            }
        }
    }
}
