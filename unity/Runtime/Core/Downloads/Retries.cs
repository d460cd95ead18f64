using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Counts the failed attempts at one file, and waits between them.</summary>
    internal sealed class Retries
    {
        private readonly IReadOnlyList<TimeSpan> _waits;
        private int _used;

        public Retries(IReadOnlyList<TimeSpan> waits)
        {
            _waits = waits;
        }

        public bool AreUsedUp => _used >= _waits.Count;

        public void Reset() => _used = 0;

        public Task WaitAsync(CancellationToken cancellation) => Task.Delay(_waits[_used++], cancellation);
    }
}
