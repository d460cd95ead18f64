using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Runs all of a phone's work on the thread pool, and knows when none is left. Thread-safe.</summary>
    /// <remarks>Work starts with no synchronization context, so nothing inside it needs <c>ConfigureAwait</c>.</remarks>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Design", "CA1001", Justification = "The token source has no timer or handle.")]
    internal sealed class BackgroundWork
    {
        private readonly Action _close;
        private readonly object _mutex = new();
        private readonly CancellationTokenSource _closing = new();
        private readonly List<Task> _running = new();
        private Task _queue = Task.CompletedTask;
        private Task? _closed;

        /// <param name="close">Runs once, when <see cref="CloseAsync"/> has been called and all work has ended.</param>
        public BackgroundWork(Action close)
        {
            _close = close;
        }

        /// <summary>Is cancelled when the phone is disposed.</summary>
        public CancellationToken Closing => _closing.Token;

        /// <summary>Starts work that the phone does by itself.</summary>
        public Task Start(Func<Task> work)
        {
            lock (_mutex)
            {
                return Track(Task.Run(work));
            }
        }

        /// <summary>Starts the work of a public call. It first waits for the queue, so it sees the effect of an earlier Dispose.</summary>
        public Task<T> Call<T>(Func<Task<T>> work, CancellationToken cancellation)
        {
            lock (_mutex)
            {
                ThrowIfClosed();
                return Track(_queue.ContinueWith(_ => work(), cancellation, TaskContinuationOptions.None, TaskScheduler.Default).Unwrap());
            }
        }

        /// <inheritdoc cref="Call{T}(Func{Task{T}}, CancellationToken)"/>
        public Task<T> Call<T>(Func<T> work, CancellationToken cancellation) => Call(() => Task.FromResult(work()), cancellation);

        /// <summary>Runs short work after all that was queued before it. Once the phone is disposed, it does nothing.</summary>
        public Task Enqueue(Action work)
        {
            lock (_mutex)
            {
                if (_closed is not null)
                {
                    return Task.CompletedTask;
                }

                _queue = _queue.ContinueWith(_ => work(), CancellationToken.None, TaskContinuationOptions.None, TaskScheduler.Default);
                return Track(_queue);
            }
        }

        /// <summary>Waits until no work is left. Work that fails reports that to whoever started it.</summary>
        public async Task WhenIdleAsync(CancellationToken cancellation)
        {
            while (FindRunningTask() is Task task)
            {
                await task.EndsBeforeAsync(cancellation);
                cancellation.ThrowIfCancellationRequested();
            }
        }

        /// <summary>Cancels all work, waits for it, and closes the phone.</summary>
        public Task CloseAsync()
        {
            lock (_mutex)
            {
                return _closed ??= Task.Run(async () =>
                {
                    _closing.Cancel();
                    await WhenIdleAsync(CancellationToken.None);
                    _close();
                });
            }
        }

        public void ThrowIfClosed()
        {
            lock (_mutex)
            {
                if (_closed is not null)
                {
                    throw new ObjectDisposedException(nameof(Phone));
                }
            }
        }

        private Task? FindRunningTask()
        {
            lock (_mutex)
            {
                return _running.Find(task => !task.IsCompleted);
            }
        }

        private TTask Track<TTask>(TTask task)
            where TTask : Task
        {
            _running.RemoveAll(other => other.IsCompleted);
            _running.Add(task);
            return task;
        }
    }
}
