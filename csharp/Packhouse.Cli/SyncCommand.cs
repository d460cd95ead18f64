using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Packhouse.Cli
{
    /// <summary>Runs one splash.</summary>
    internal static class SyncCommand
    {
        /// <exception cref="RefusalException">The config cannot be read.</exception>
        public static async Task<Outcome> RunAsync(SyncFlags flags, TextWriter progress)
        {
            Phone phone = await OpenAsync(flags);
            try
            {
                SyncReport report = await SplashAsync(phone, flags, progress);
                return new Outcome(report.ToJson(), report.ToText(), report.Warnings());
            }
            finally
            {
                await phone.CloseAsync();
            }
        }

        public static async Task<SyncReport> SplashAsync(Phone phone, SyncFlags flags, TextWriter progress)
        {
            CheckResult result = await phone.SplashAsync(flags.Want, new ProgressLines(progress));
            IEnumerable<string> lacking = flags.Owned.Concat(flags.Want).Except(result.Items.Keys);
            return new SyncReport(result, lacking.OrderBy(item => item, StringComparer.Ordinal).ToList(), await phone.GetSkippedAsync(flags.Want));
        }

        public static async Task<Phone> OpenAsync(SyncFlags flags)
        {
            var options = new PhoneOptions { Owned = flags.Owned };
            if (flags.Shipped is not null)
            {
                options.Shipped = new FileShippedStore(flags.Shipped);
            }

            try
            {
                return await Phone.OpenAsync(File.ReadAllText(flags.Config), new FileStorage(flags.Store), flags.Device, options);
            }
            catch (Exception error) when (error is InvalidContentException or IOException or UnauthorizedAccessException)
            {
                const string Hint = "Write it again with `studio phone config --channel CHANNEL --out FILE`.";
                throw new RefusalException(new Finding("bad-phone-config", error.Message, Hint, flags.Config));
            }
        }

        /// <summary>Writes the splash's line whenever its text changes.</summary>
        private sealed class ProgressLines : IProgress<DownloadProgress>
        {
            private readonly TextWriter _writer;
            private string _shown = "";

            public ProgressLines(TextWriter writer)
            {
                _writer = writer;
            }

            public void Report(DownloadProgress value)
            {
                if (value.Text != _shown)
                {
                    _shown = value.Text;
                    _writer.WriteLine(_shown);
                }
            }
        }
    }
}
