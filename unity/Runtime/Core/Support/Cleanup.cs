using System;
using System.Threading;

namespace Packhouse
{
    /// <summary>Runs an action when it is first disposed.</summary>
    internal sealed class Cleanup : IDisposable
    {
        private Action? _action;

        public Cleanup(Action action)
        {
            _action = action;
        }

        public void Dispose() => Interlocked.Exchange(ref _action, null)?.Invoke();
    }
}
