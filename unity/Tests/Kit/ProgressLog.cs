using System;
using System.Collections.Concurrent;

namespace Packhouse.Kit
{
    /// <summary>Keeps every report of progress, in order. <see cref="Progress{T}"/> would deliver them later.</summary>
    internal sealed class ProgressLog : ConcurrentQueue<DownloadProgress>, IProgress<DownloadProgress>
    {
        public void Report(DownloadProgress value) => Enqueue(value);
    }
}
