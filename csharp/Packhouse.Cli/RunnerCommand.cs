using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>Serves as the gate's runner: replays the gate's runs, compares their hashes, and measures a tick.</summary>
    internal static class RunnerCommand
    {
        public const string Usage = @"Usage: packhouse-phone runner PACK

      Replay what the gate played, and print evidence for it. Name it in studio.toml, and `studio gate` runs it:
      runner = [""/path/to/packhouse-phone"", ""runner""]";

        private const int MaxFailuresNamed = 5;
        private const long NanosecondsPerSecond = 1_000_000_000;

        /// <summary>Whether these arguments ask for the runner. With none of its own, the gate gives only a pack's file.</summary>
        public static bool IsAskedFor(string[] arguments) =>
            arguments.FirstOrDefault() is string first && (first == "runner" || first.EndsWith(".sbp", StringComparison.Ordinal));

        /// <summary>Returns the evidence. A pack that does not load, or that plays differently, fails its check.</summary>
        /// <exception cref="RefusalException">It was not started by the gate.</exception>
        public static JsonMembers Run()
        {
            string profilePath = Variable("STUDIO_EXPORTED_PROFILE");
            EngineProfile profile = PackFiles.ReadProfile(profilePath);
            string platform = JsonValue.Parse(File.ReadAllBytes(profilePath))["platforms"].AsList()[0].AsText();
            IReadOnlyList<JsonValue> replays = JsonValue.Parse(File.ReadAllBytes(Variable("STUDIO_REPLAYS")))["replays"].AsList();
            Content content;
            try
            {
                content = Content.Load(OpenPack(platform), profile);
            }
            catch (InvalidContentException error)
            {
                return Evidence(passed: false, $"The C# runtime cannot load the pack: {error.Message}");
            }

            string[] failures = replays.Where(replay => !HasTheGatesHashes(content, replay)).Select(replay => replay["name"].AsText()).ToArray();
            if (failures.Length > 0)
            {
                string names = string.Join("; ", failures.Take(MaxFailuresNamed));
                return Evidence(passed: false, $"{failures.Length} of {replays.Count} replays give another hash in C# than in the gate: {names}.");
            }

            return Measure(content, replays.Select(replay => new Replay(replay)).ToArray());
        }

        private static string Variable(string name) => Environment.GetEnvironmentVariable(name) ?? throw new RefusalException(
            new Finding("usage", $"{name} is not set", "Name this program as `runner` in studio.toml, and run `studio gate`."));

        private static Pack OpenPack(string platform)
        {
            string folder = Variable("STUDIO_FILES");
            return PackFiles.Open(
                Variable("STUDIO_PACK"),
                platform,
                hash => File.ReadAllBytes(Path.Combine(folder, "p", $"{hash}.sbp")),
                hash => File.ReadAllBytes(Path.Combine(folder, "b", $"{hash}.bin")));
        }

        private static bool HasTheGatesHashes(Content content, JsonValue json)
        {
            var replay = new Replay(json);
            (RunHash state, RunHash look) = replay.Start(content).HashTo(replay.LastTick);
            string? lookHash = json.Find("lookHash")?.AsText();
            return state.ToString() == json["stateHash"].AsText() && (lookHash is null || look.ToString() == lookHash);
        }

        /// <summary>Plays each replay again, now that the code is compiled, and measures its ticks after tick 0.</summary>
        private static JsonMembers Measure(Content content, Replay[] replays)
        {
            var words = new StateWriter();
            var clock = new Stopwatch();
            long allocated = 0;
            foreach (Replay replay in replays)
            {
                Recording recording = replay.Start(content);
                words.Clear();
                recording.WriteState(words);
                long allocatedBefore = GC.GetAllocatedBytesForCurrentThread();
                clock.Start();
                while (recording.Tick < replay.LastTick)
                {
                    // A figure is worked out only when it is read, so a tick includes reading the state.
                    recording.Step();
                    words.Clear();
                    recording.WriteState(words);
                }

                clock.Stop();
                allocated += GC.GetAllocatedBytesForCurrentThread() - allocatedBefore;
            }

            long ticks = Math.Max(replays.Sum(replay => replay.LastTick), 1);
            long nanoseconds = (long)(clock.Elapsed.TotalSeconds * NanosecondsPerSecond / ticks);
            // It is rounded up, so that 0 means that nothing was allocated.
            long bytes = (allocated + ticks - 1) / ticks;
            JsonMembers evidence = Evidence(
                passed: true,
                $"{replays.Length} replays have the gate's hashes in C#. On this machine a tick takes {nanoseconds} ns and allocates {bytes} bytes.");
            evidence.Add("replays", replays.Length);
            evidence.Add("ticks", ticks);
            evidence.Add("nanosecondsPerTick", nanoseconds);
            evidence.Add("bytesPerTick", bytes);
            return evidence;
        }

        private static JsonMembers Evidence(bool passed, string summary)
        {
            var check = new JsonMembers { { "name", "replays" }, { "status", passed ? "pass" : "fail" }, { "summary", summary } };
            return new JsonMembers { { "ok", passed }, { "summary", summary }, { "checks", new[] { check.ToJson() } } };
        }
    }
}
