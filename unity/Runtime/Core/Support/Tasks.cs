using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Waits for tasks in ways that .NET Standard lacks.</summary>
    internal static class Tasks
    {
        /// <summary>Waits until the task ends in any way, or the token is cancelled. Returns whether the task has ended.</summary>
        /// <remarks>It resumes on the thread pool, even if the game's main thread ends the task.</remarks>
        public static async Task<bool> EndsBeforeAsync(this Task task, CancellationToken cancellation)
        {
            if (task.IsCompleted)
            {
                return true;
            }

            var signal = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            _ = task.ContinueWith(
                _ => signal.TrySetResult(true), CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);
            using (cancellation.Register(() => signal.TrySetResult(false)))
            {
                await signal.Task;
            }

            return task.IsCompleted;
        }

        /// <summary>Waits for all of the tasks. If several fail, it throws the error that decides a check's status.</summary>
        public static async Task WhenAllAsync(IEnumerable<Task> tasks)
        {
            var started = tasks.ToList();
            try
            {
                await Task.WhenAll(started);
            }
            catch (Exception error) when (error is UnavailableException or IOException)
            {
                Task? refused = started.Find(task => task.Exception?.InnerException is InvalidContentException);
                if (refused is not null)
                {
                    await refused;
                }

                throw;
            }
        }

        /// <summary>Runs work for each item in order, at most <paramref name="limit"/> at once. After an error it starts no more.</summary>
        public static Task ForEachAsync<T>(IReadOnlyCollection<T> items, int limit, Func<T, Task> work)
        {
            var waiting = new ConcurrentQueue<T>(items);
            return WhenAllAsync(Enumerable.Range(0, Math.Min(limit, items.Count)).Select(_ => Task.Run(WorkAsync)));

            async Task WorkAsync()
            {
                try
                {
                    while (waiting.TryDequeue(out T item))
                    {
                        await work(item);
                    }
                }
                finally
                {
                    waiting.Clear();
                }
            }
        }
    }
}
