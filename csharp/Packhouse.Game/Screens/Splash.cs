using System;
using System.Threading.Tasks;

namespace Packhouse.Game
{
    /// <summary>The first screen, which shows while the phone fetches new content.</summary>
    internal static class Splash
    {
        // On this machine's own CDN, the download is over too soon to read.
        private static readonly TimeSpan ShortestShowing = TimeSpan.FromSeconds(1);

        /// <summary>Runs the splash. It ends by the phone's deadline, and under every status the game goes on with what it has.</summary>
        public static CheckResult Show(Window window, App app)
        {
            var bar = new ProgressBar();
            CheckResult check = window.WaitFor(RunAsync(), () => bar.Draw(window, "Checking for new content…"));
            Console.WriteLine($"splash: {check.Status}, downloaded {bar.Latest.Done} of {bar.Latest.Total} bytes");
            return check;

            async Task<CheckResult> RunAsync()
            {
                CheckResult result = await app.Phone.SplashAsync(progress: bar);
                await Task.Delay(ShortestShowing);
                return result;
            }
        }
    }
}
