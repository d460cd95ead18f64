using System;
using System.Buffers;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Passes a response's body from the main thread to one reader, which writes it to the disk.</summary>
    /// <remarks>
    /// UnityWebRequest cannot be paused, and the main thread must not wait. So a response that gets too far ahead of its reader
    /// is ended. The reader gets every byte up to there and then an error, after which the phone resumes the download.
    /// </remarks>
    internal sealed class ArrivingBody : ReadOnlyStream
    {
        /// <summary>Enough for a second of a fast network, so that one slow frame or write ends no download.</summary>
        public const int MaxUnreadBytes = 8 * 1024 * 1024;

        private readonly object _mutex = new();
        private readonly Queue<ArraySegment<byte>> _pieces = new();
        private readonly SemaphoreSlim _changed = new(0);
        private readonly Action _onClosed;
        private int _readOfFirstPiece;
        private int _unreadBytes;
        private bool _hasEnded;
        private string? _failure;

        /// <param name="onClosed">Is called if the reader closes the body before its end.</param>
        public ArrivingBody(Action onClosed)
        {
            _onClosed = onClosed;
        }

        /// <summary>Copies bytes for the reader. Returns false if no more are wanted.</summary>
        public bool TryAppend(byte[] data, int count)
        {
            lock (_mutex)
            {
                if (_unreadBytes + count > MaxUnreadBytes)
                {
                    End("the download ran ahead of the disk");
                }

                if (_hasEnded)
                {
                    return false;
                }

                if (count > 0)
                {
                    byte[] copy = ArrayPool<byte>.Shared.Rent(count);
                    Array.Copy(data, copy, count);
                    _pieces.Enqueue(new ArraySegment<byte>(copy, 0, count));
                    _unreadBytes += count;
                    _changed.Release();
                }

                return true;
            }
        }

        /// <summary>Ends the body, with the reason if it is cut short. Returns false if it had ended already.</summary>
        public bool End(string? failure)
        {
            lock (_mutex)
            {
                if (_hasEnded)
                {
                    return false;
                }

                _hasEnded = true;
                _failure = failure;
                _changed.Release();
                return true;
            }
        }

        public override async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken)
        {
            int length;
            while (!TryRead(buffer.AsSpan(offset, count), out length))
            {
                await _changed.WaitAsync(cancellationToken).ConfigureAwait(false);
            }

            return length;
        }

        public override int Read(byte[] buffer, int offset, int count) =>
            ReadAsync(buffer, offset, count, CancellationToken.None).GetAwaiter().GetResult();

        protected override void Dispose(bool disposing)
        {
            if (End("the response was closed"))
            {
                _onClosed();
            }

            base.Dispose(disposing);
        }

        /// <summary>Reads from the oldest piece. Returns false if the reader must wait for one.</summary>
        private bool TryRead(Span<byte> buffer, out int length)
        {
            lock (_mutex)
            {
                length = 0;
                if (!_pieces.TryPeek(out ArraySegment<byte> piece))
                {
                    return _failure is null ? _hasEnded : throw new IOException(_failure);
                }

                length = Math.Min(buffer.Length, piece.Count - _readOfFirstPiece);
                piece.AsSpan(_readOfFirstPiece, length).CopyTo(buffer);
                _readOfFirstPiece += length;
                _unreadBytes -= length;
                if (_readOfFirstPiece == piece.Count)
                {
                    ArrayPool<byte>.Shared.Return(_pieces.Dequeue().Array);
                    _readOfFirstPiece = 0;
                }

                return true;
            }
        }
    }
}
