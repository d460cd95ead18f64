using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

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
                output.WriteLine(FindUsage(arguments[0]));
                return Ok;
            }

            var elapsed = Stopwatch.StartNew();
            bool asText = arguments.Contains("--text");
            string[] words = arguments.Where(argument => argument != "--text").ToArray();
            string command = words.FirstOrDefault() is "play" or "runner" ? $"phone {words[0]}" : "phone sync";
            try
            {
                if (RunnerCommand.IsAskedFor(words))
                {
                    output.WriteLine(RunnerCommand.Run().ToJson());
                    return Ok;
                }

                (JsonMembers data, string text, Finding[] warnings) = RunAsync(words, progress).GetAwaiter().GetResult();
                output.WriteLine(asText ? text : WriteResult(command, data, Array.Empty<Finding>(), warnings, elapsed));
                return warnings.Length == 0 ? Ok : WarningsOnly;
            }
            catch (RefusalException refusal)
            {
                Finding[] errors = refusal.Findings;
                string text = string.Join("\n", errors.Select(error => error.ToText()));
                output.WriteLine(asText ? text : WriteResult(command, new JsonMembers(), errors, Array.Empty<Finding>(), elapsed));
                return Refused;
            }
        }

        private static string FindUsage(string command) => command switch
        {
            "sync" => SyncFlags.Usage,
            "play" => PlayCommand.Usage,
            "runner" => RunnerCommand.Usage,
            _ => $"{SyncFlags.Usage}\n\n{PlayCommand.Usage}\n\n{RunnerCommand.Usage}",
        };

        private static Task<Outcome> RunAsync(string[] words, TextWriter progress) => words.FirstOrDefault() switch
        {
            "sync" => SyncCommand.RunAsync(new SyncFlags(words[1..]), progress),
            "play" => PlayCommand.RunAsync(words[1..], progress),
            _ => throw SyncFlags.WrongUsage("the first argument must be a command: `sync`, `play` or `runner`"),
        };

        private static string WriteResult(string command, JsonMembers data, Finding[] errors, Finding[] warnings, Stopwatch elapsed) => new JsonMembers
        {
            { "ok", errors.Length == 0 },
            { "cmd", command },
            { "errors", errors.Select(error => error.ToJson()) },
            { "warnings", warnings.Select(warning => warning.ToJson()) },
            { "outputs", Array.Empty<string>() },
            { "ms", elapsed.ElapsedMilliseconds },
            { "seed", JsonValue.Null },
            { "data", data },
        }.ToJson().ToString();
    }
}
