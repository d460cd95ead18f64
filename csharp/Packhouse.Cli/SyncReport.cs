using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Packhouse.Cli
{
    /// <summary>What a sync found, in the words of <c>studio phone sync</c>.</summary>
    internal sealed record SyncReport(
        CheckResult Result,
        List<string> Lacking,
        IReadOnlyDictionary<string, SkipReason> Skipped,
        IReadOnlyDictionary<string, DateTimeOffset> Ends,
        string Platform)
    {
        /// <summary>The preloads that the store holds, once the time for them has passed.</summary>
        public SortedDictionary<string, string> Preloaded { get; init; } = new();

        private string Status => Hyphenate(Result.Status.ToString());

        public JsonMembers ToJson() => new()
        {
            { "status", Status },
            { "items", JsonValue.Of(Result.Items, pack => JsonValue.Of(pack)) },
            { "formulas", Result.Formulas },
            { "note", Result.Note },
            { "lacking", Lacking },
            { "skipped", JsonValue.Of(Skipped, reason => JsonValue.Of(Hyphenate(reason.ToString()))) },
            { "ends", JsonValue.Of(Ends, until => JsonValue.Of(FormattableString.Invariant($"{until:s}Z"))) },
            { "preloaded", JsonValue.Of(Preloaded, pack => JsonValue.Of(pack)) },
        };

        public string ToText()
        {
            string count = Result.Items.Count == 1 ? "1 item" : $"{Result.Items.Count} items";
            var lines = new List<string>
            {
                Result.Note is null ? Status : $"{Status}: {Result.Note}",
                Result.Formulas ? $"{count}, formulas on" : $"{count}, formulas off",
            };
            lines.AddRange(Result.Items.Select(pair => $"{pair.Key}  {pair.Value}"));
            lines.AddRange(Ends.Select(pair => FormattableString.Invariant($"{pair.Key}  ends at {pair.Value:yyyy-MM-dd HH:mm} UTC")));
            lines.AddRange(Preloaded.Select(pair => $"{pair.Key}  preloaded: {pair.Value}"));
            lines.AddRange(Skipped.Select(pair => DescribeSkipped(pair.Key, pair.Value)));
            lines.AddRange(Lacking.Except(Skipped.Keys).Select(item => $"{item}  lacking: the phone cannot play it"));
            lines.AddRange(Warnings().Select(warning => warning.ToText()));
            return string.Join("\n", lines);
        }

        /// <summary>Returns one finding that says why the phone is not up to date, or none if it is.</summary>
        public Finding[] Warnings()
        {
            if (Result.Status == CheckStatus.Current)
            {
                return Array.Empty<Finding>();
            }

            string found = Result.Problems[0];
            if (Result.Problems.Count > 1)
            {
                found += $" (and {Result.Problems.Count - 1} more)";
            }

            string hint = Result.Status switch
            {
                CheckStatus.Offline => "Check that the config's `cdn` is reachable and serves this channel, then sync again.",
                CheckStatus.Waiting => "Sync again to resume. If the store or the disk is full, want fewer items or free space.",
                CheckStatus.Stale => "Check this machine's clock, and that the registry is running and publishing.",
                _ => "Check that the config's `cdn` serves the files of the registry that wrote it, unchanged.",
            };
            return new[] { new Finding($"phone-{Status}", found, hint) };
        }

        private string DescribeSkipped(string item, SkipReason reason)
        {
            string line = $"{item}  skipped: {Hyphenate(reason.ToString())}";
            return reason == SkipReason.NotOnPlatform ? $"{line}. It has no files for '{Platform}': check --platform" : line;
        }

        /// <summary>Turns a name such as <c>NeedsNewerApp</c> into <c>needs-newer-app</c>.</summary>
        private static string Hyphenate(string name) => Regex.Replace(name, "(?<=.)(?=[A-Z])", "-").ToLowerInvariant();
    }
}
