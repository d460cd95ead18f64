using System;

namespace Packhouse.Game
{
    /// <summary>Keeps the latest progress, which the phone reports on a worker thread, for the main thread to draw.</summary>
    internal sealed class ProgressBar : IProgress<DownloadProgress>
    {
        private readonly object _mutex = new();
        private DownloadProgress _latest;

        public DownloadProgress Latest
        {
            get
            {
                lock (_mutex)
                {
                    return _latest;
                }
            }
        }

        public void Report(DownloadProgress value)
        {
            lock (_mutex)
            {
                _latest = value;
            }
        }

        /// <summary>Draws the bar with the phone's own words, or <paramref name="otherwise"/> while there is nothing to download.</summary>
        public void Draw(Window window, string otherwise)
        {
            DownloadProgress progress = Latest;
            if (progress.Total == 0)
            {
                Notices.Draw(window, otherwise);
            }
            else
            {
                Notices.Draw(window, progress.Text, progress.Fraction);
            }
        }
    }
}
