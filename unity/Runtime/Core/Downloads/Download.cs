using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Downloads one file of a known size and hash, with retries and resuming. It holds only one buffer of it at a time.</summary>
    internal sealed class Download
    {
        private readonly App _app;
        private readonly string _path;
        private readonly long _size;
        private readonly ProgressMeter _meter;
        private readonly Turn _turn;
        private readonly Retries _retries;
        private long _received;
        private long? _mostReceived;
        private bool _hasStartedOver;

        public Download(App app, string path, long size, ProgressMeter meter, Turn turn)
        {
            _app = app;
            _path = path;
            _size = size;
            _meter = meter;
            _turn = turn;
            _retries = new Retries(app.Limits.RetryWaits);
        }

        /// <summary>Calls <paramref name="attempt"/> until it returns true, or has failed too often without gaining a byte.</summary>
        public async Task RepeatAsync(Func<Task<bool>> attempt, CancellationToken cancellation)
        {
            bool isWhole = false;
            while (!isWhole)
            {
                try
                {
                    isWhole = await attempt();
                }
                catch (UnavailableException) when (_received > _mostReceived)
                {
                    _mostReceived = _received;
                    _retries.Reset();
                }
                catch (UnavailableException) when (!_retries.AreUsedUp)
                {
                    await _retries.WaitAsync(cancellation);
                }
            }
        }

        /// <summary>Tries once to complete <paramref name="file"/>.</summary>
        /// <returns>True if it is whole and has its hash, and false if it was emptied so as to start over at once.</returns>
        /// <exception cref="UnavailableException">It is still short.</exception>
        /// <exception cref="InvalidContentException">The CDN sent the wrong bytes. The file is left empty.</exception>
        public async Task<bool> TryCompleteAsync(Stream file, CancellationToken cancellation)
        {
            bool isResumed = file.Length > 0;
            RecordReceived(Math.Min(file.Length, _size));
            _mostReceived ??= _received;
            try
            {
                if (file.Length < _size)
                {
                    await Cdn.GetAsync(_app, _path, _size, file, RecordReceived, cancellation);
                }

                return CheckWhole(file, isResumed);
            }
            catch (InvalidContentException)
            {
                file.SetLength(0);
                throw;
            }
        }

        private bool CheckWhole(Stream file, bool isResumed)
        {
            if (file.Length < _size)
            {
                if (isResumed && file.Length == 0)
                {
                    return false;
                }

                throw new UnavailableException($"{_path} ended after {file.Length} of {_size} bytes");
            }

            file.Position = 0;
            if (file.Length == _size && Hashes.Of(file) == CdnPaths.HashIn(_path))
            {
                return true;
            }

            if (!isResumed || _hasStartedOver)
            {
                throw new InvalidContentException($"{_path} does not have the hash in its name");
            }

            // The wrong bytes may be those of an earlier attempt, and not this server's.
            file.SetLength(0);
            _hasStartedOver = true;
            _mostReceived = 0;
            _retries.Reset();
            return false;
        }

        private void RecordReceived(long length)
        {
            _received = length;
            _turn.NoteActivity();
            _meter.RecordReceived(_path, length);
        }
    }
}
