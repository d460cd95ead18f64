using System;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse.Cli
{
    /// <summary>Runs one splash.</summary>
    internal static class SyncCommand
    {
        private const int MaxConfigLength = 1_000_000;

        /// <exception cref="RefusalException">The config cannot be read.</exception>
        public static async Task<Outcome> RunAsync(SyncFlags flags, TextWriter progress)
        {
            Phone phone = await OpenAsync(flags);
            try
            {
                using var deadline = new CancellationTokenSource(new Limits().SplashTimeout);
                SyncReport report = await SplashAsync(phone, flags, progress);
                await WaitForPreloadsAsync(phone, deadline.Token);
                report = report with { Preloaded = await phone.GetPreloadedAsync() };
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
            var lacking = flags.Owned.Concat(flags.Want).Except(result.Items.Keys).ToList();
            lacking.Sort(StringComparer.Ordinal);
            return new SyncReport(result, lacking, await phone.GetSkippedAsync(flags.Want), await phone.GetEndsAsync(), flags.Device.Platform);
        }

        public static async Task<Phone> OpenAsync(SyncFlags flags)
        {
            var options = new PhoneOptions { Owned = flags.Owned, Audience = flags.Audience };
            if (flags.Shipped is not null)
            {
                options.Shipped = new FileShippedStore(flags.Shipped);
            }

            try
            {
                return await Phone.OpenAsync(ReadConfig(flags.Config), new FileStorage(flags.Store), flags.Device, options);
            }
            catch (InvalidContentException error)
            {
                const string Hint = "Write it again with `studio phone config --channel CHANNEL --out FILE`.";
                throw new RefusalException(new Finding("bad-phone-config", error.Message, Hint, flags.Config));
            }
        }

        private static async Task WaitForPreloadsAsync(Phone phone, CancellationToken deadline)
        {
            try
            {
                await phone.WaitAsync(deadline);
            }
            catch (OperationCanceledException)
            {
                // The next sync resumes them.
            }
        }

        /// <summary>Reads the config, in UTF-8 or in the encoding that its byte order mark names.</summary>
        private static string ReadConfig(string path)
        {
            try
            {
                using var reader = new StreamReader(path);
                char[] text = new char[MaxConfigLength];
                int length = reader.ReadBlock(text, 0, text.Length);
                if (!reader.EndOfStream)
                {
                    throw new InvalidContentException($"the config is longer than {MaxConfigLength} characters");
                }

                return new string(text, 0, length);
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                const string Hint = "Give --config the file that `studio phone config --out FILE` wrote.";
                string rule = error is FileNotFoundException or DirectoryNotFoundException ? "file-not-found" : "file-access";
                throw new RefusalException(new Finding(rule, error.Message, Hint, path));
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
