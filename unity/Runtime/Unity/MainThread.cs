using System;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Packhouse
{
    /// <summary>Helps code that may run only on Unity's main thread.</summary>
    internal static class MainThread
    {
        /// <summary>Returns the context that runs work on the main thread. Unity gives no other thread a context.</summary>
        /// <exception cref="InvalidOperationException">The caller is on a worker thread.</exception>
        public static SynchronizationContext Require(string caller) =>
            SynchronizationContext.Current ?? throw new InvalidOperationException(
                $"Call {caller} on Unity's main thread, and not inside Task.Run or after ConfigureAwait(false).");

        /// <summary>Returns a task that ends with one of Unity's operations.</summary>
        public static Task WhenDone(AsyncOperation operation)
        {
            var done = new TaskCompletionSource<bool>();
            operation.completed += _ => done.SetResult(true);
            return done.Task;
        }
    }
}
