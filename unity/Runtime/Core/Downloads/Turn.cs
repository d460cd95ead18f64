using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>One check's claim on the network line. Its packs pause while a more urgent check is active. Thread-safe.</summary>
    internal sealed class Turn : IDisposable
    {
        /// <summary>How often a download that waits for the line looks again.</summary>
        public static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(50);

        // What has received nothing for this long holds up nothing else.
        private static readonly TimeSpan QuietTime = TimeSpan.FromSeconds(2);

        private readonly List<Turn> _line;
        private readonly Stopwatch _sinceActivity = Stopwatch.StartNew();
        private Priority _priority;
        private CancellationTokenSource? _pause;

        /// <param name="line">The turns of the phone's running checks. It is also the lock for all of them.</param>
        /// <param name="priority">How urgently the player waits for this check.</param>
        public Turn(List<Turn> line, Priority priority)
        {
            _line = line;
            _priority = priority;
            IsAhead = priority == Priority.Ahead;
            lock (_line)
            {
                _line.Add(this);
                NoteActivity();
            }
        }

        /// <summary>Whether the check fetches ahead of need, so that it must take room from nothing.</summary>
        public bool IsAhead { get; }

        /// <summary>Whether the check has for a while neither sent a request nor received a byte.</summary>
        public bool IsQuiet
        {
            get
            {
                lock (_line)
                {
                    return _sinceActivity.Elapsed > QuietTime;
                }
            }
        }

        /// <summary>Records that the check uses the line, and pauses the packs of each check that is less urgent.</summary>
        public void NoteActivity()
        {
            lock (_line)
            {
                _sinceActivity.Restart();
                foreach (Turn other in _line)
                {
                    if (other._priority < _priority)
                    {
                        // Cancelling by a timer keeps the other check's clean-up off this thread, and out of the lock.
                        other._pause?.CancelAfter(0);
                        other._pause = null;
                    }
                }
            }
        }

        /// <summary>Lowers the priority, because the app's call has stopped waiting.</summary>
        public void NoteDeadline()
        {
            lock (_line)
            {
                _priority = _priority >= Priority.Fetch ? Priority.Overdue : Priority.Background;
            }
        }

        /// <summary>Waits until no more urgent check needs the line. Returns a token that is cancelled when one does again.</summary>
        public async Task<CancellationToken> WaitToFetchPacksAsync(CancellationToken cancellation)
        {
            while (true)
            {
                lock (_line)
                {
                    NoteActivity();
                    if (!_line.Exists(other => other._priority > _priority && !other.IsQuiet))
                    {
                        _pause ??= new CancellationTokenSource();
                        return _pause.Token;
                    }
                }

                await Task.Delay(PollInterval, cancellation);
            }
        }

        /// <summary>Gives up the line.</summary>
        public void Dispose()
        {
            lock (_line)
            {
                _line.Remove(this);
                _pause?.Dispose();
                _pause = null;
            }
        }
    }
}
