using System;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace Packhouse.Cli
{
    /// <summary>The <c>packhouse-phone</c> command. Like <c>studio</c>, it prints exactly one JSON object on stdout.</summary>
    public static class Program
    {
        private const int Ok = 0;
        private const int Refused = 1;
        private const int WarningsOnly = 2;

        /// <summary>Runs the command on the console.</summary>
        public static int Main(string[] arguments) => Run(arguments, Console.Out, Console.Error);

        /// <summary>Runs the command, and returns its exit code.</summary>
        public static int Run(string[] arguments, TextWriter output, TextWriter progress)
        {
            if (arguments.Contains("--help"))
            {
                output.WriteLine(SyncFlags.Usage);
                return Ok;
            }

            var elapsed = Stopwatch.StartNew();
            bool asText = arguments.Contains("--text");
            try
            {
                SyncReport report = SyncCommand.RunAsync(new SyncFlags(arguments), progress).GetAwaiter().GetResult();
                Finding[] warnings = report.Warnings();
                output.WriteLine(asText ? report.ToText() : WriteResult(report.ToJson(), Array.Empty<Finding>(), warnings, elapsed));
                return warnings.Length == 0 ? Ok : WarningsOnly;
            }
            catch (RefusalException refusal)
            {
                Finding[] errors = { refusal.Finding };
                output.WriteLine(asText ? refusal.Finding.ToText() : WriteResult(new JsonMembers(), errors, Array.Empty<Finding>(), elapsed));
                return Refused;
            }
        }

        private static string WriteResult(JsonMembers data, Finding[] errors, Finding[] warnings, Stopwatch elapsed) => new JsonMembers
        {
            { "ok", errors.Length == 0 },
            { "cmd", "phone sync" },
            { "errors", errors.Select(error => error.ToJson()) },
            { "warnings", warnings.Select(warning => warning.ToJson()) },
            { "outputs", Array.Empty<string>() },
            { "ms", elapsed.ElapsedMilliseconds },
            { "seed", JsonValue.Null },
            { "data", data },
        }.ToJson().ToString();
    }
}
