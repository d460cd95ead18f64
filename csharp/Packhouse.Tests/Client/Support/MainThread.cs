using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse.Tests
{
    /// <summary>A game's main thread. As in Unity, an <c>await</c> that begins on it ends on it.</summary>
    internal sealed class MainThread : SynchronizationContext
    {
        private readonly BlockingCollection<Action> _work = new();
        private readonly Thread _thread = Thread.CurrentThread;

        public bool IsCurrent => Thread.CurrentThread == _thread;

        /// <summary>Makes the calling thread the main thread until the game ends.</summary>
        public static void Run(Func<MainThread, Task> game)
        {
            var main = new MainThread();
            SetSynchronizationContext(main);
            try
            {
                Task playing = game(main);
                while (!playing.IsCompleted)
                {
                    if (main._work.TryTake(out Action? work, millisecondsTimeout: 10))
                    {
                        work();
                    }
                }

                playing.GetAwaiter().GetResult();
            }
            finally
            {
                SetSynchronizationContext(null);
            }
        }

        public override void Post(SendOrPostCallback d, object? state) => _work.Add(() => d(state));
    }
}
