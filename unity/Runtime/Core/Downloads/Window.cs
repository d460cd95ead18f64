using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Starts a check's downloads in order. It counts their bytes from the first one that has not ended. Thread-safe.</summary>
    internal sealed class Window
    {
        // A pack shares the line with at most this many bytes. It is large enough to keep a fast line busy.
        private const long MaxBytes = 2_500_000;

        private readonly List<long> _bytesBefore = new() { 0 };
        private readonly HashSet<int> _ended = new();
        private readonly Turn _turn;
        private readonly object _mutex = new();
        private TaskCompletionSource<bool> _moved = NewSignal();
        private int _first;
        private int _startedCount;

        public Window(IEnumerable<long> sizes, Turn turn)
        {
            _turn = turn;
            foreach (long size in sizes)
            {
                // Any size past the window's acts alike, and the total must not overflow.
                _bytesBefore.Add(_bytesBefore[^1] + Math.Min(size, MaxBytes + 1));
            }
        }

        /// <summary>Waits until the download at an index fits the window. It counts as running until the result is disposed.</summary>
        public async Task<IDisposable> AdmitAsync(int index, CancellationToken cancellation)
        {
            while (TryStart(index) is Task moved)
            {
                await Task.WhenAny(moved, Task.Delay(Turn.PollInterval, cancellation));
                cancellation.ThrowIfCancellationRequested();
            }

            return new Cleanup(() =>
            {
                lock (_mutex)
                {
                    _ended.Add(index);
                    MoveTo(_first);
                }
            });
        }

        private static TaskCompletionSource<bool> NewSignal() => new(TaskCreationOptions.RunContinuationsAsynchronously);

        /// <summary>Starts the download and returns null, or returns a task that ends when the window has moved.</summary>
        private Task<bool>? TryStart(int index)
        {
            lock (_mutex)
            {
                if (!Fits(index) && _turn.IsQuiet)
                {
                    MoveTo(_startedCount);
                    _turn.NoteActivity();
                }

                if (!Fits(index))
                {
                    return _moved.Task;
                }

                _startedCount = Math.Max(_startedCount, index + 1);
                return null;
            }
        }

        private bool Fits(int index) => index <= _first || _bytesBefore[index + 1] - _bytesBefore[_first] <= MaxBytes;

        /// <summary>Begins the window at the first download from an index on that has not ended.</summary>
        private void MoveTo(int index)
        {
            while (_ended.Contains(index))
            {
                index++;
            }

            _first = index;
            _moved.SetResult(true);
            _moved = NewSignal();
        }
    }
}
