using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Lets only one of a phone's tasks download a given file at a time. The next then finds it in the store.</summary>
    internal sealed class PathLocks
    {
        private readonly ConcurrentDictionary<string, Task> _releases = new();

        public async Task<IDisposable> LockAsync(string path, CancellationToken cancellation)
        {
            var release = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            while (true)
            {
                cancellation.ThrowIfCancellationRequested();
                Task holder = _releases.GetOrAdd(path, release.Task);
                if (holder == release.Task)
                {
                    break;
                }

                await holder.EndsBeforeAsync(cancellation);
            }

            return new Cleanup(() =>
            {
                _releases.TryRemove(path, out _);
                release.SetResult(true);
            });
        }
    }
}
