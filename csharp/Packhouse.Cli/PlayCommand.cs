using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>Syncs, loads one item as a game would, and plays it under a script.</summary>
    internal static class PlayCommand
    {
        public const string Usage = @"Usage: packhouse-phone play ITEM [OPTIONS]

      Sync, then play ITEM under a script with no bots, and print the hashes that `studio play` prints.

    Options, beside those of sync:
      --commands TEXT  A script, such as 0s:input:0:right+jump;3s:quit.
      --seed INTEGER   Decides what chance does.  [default: 0]
      --length TEXT    How long to run. By default 60s, or until the script's last command.
      --tier TEXT      low, medium or high.  [default: high]
      --gore TEXT      low, medium or extreme.  [default: medium]
      --formulas TEXT  on or off. By default it is what the channel says.
      --profile PATH   The file that `studio profile export` wrote. By default it is the built-in profile.";

        private static readonly string[] FlagNames = { "--commands", "--seed", "--length", "--tier", "--gore", "--formulas", "--profile" };
        private static readonly string[] Switch = { "off", "on" };

        /// <exception cref="RefusalException">A flag or the script is wrong, or the item cannot be loaded.</exception>
        public static async Task<Outcome> RunAsync(string[] arguments, TextWriter progress)
        {
            var flags = new SyncFlags(arguments, FlagNames, takesItem: true);
            var script = Script.Parse(flags.Find("--commands") ?? "");
            long lastTick = script.LastTick(flags.Find("--length"));
            EngineProfile profile = PackFiles.ReadProfile(flags.Find("--profile"));
            var options = new PlayOptions
            {
                Seed = ReadSeed(flags.Find("--seed") ?? "0"),
                Tier = (Tier)(Choose(flags, "--tier", Names.Tiers) ?? (int)Tier.High),
                Gore = (GoreLevel)(Choose(flags, "--gore", Names.GoreLevels) ?? (int)GoreLevel.Medium),
            };
            int? formulas = Choose(flags, "--formulas", Switch);

            Phone phone = await SyncCommand.OpenAsync(flags);
            try
            {
                SyncReport sync = await SyncCommand.SplashAsync(phone, flags, progress);
                options.Formulas = formulas is null ? sync.Result.Formulas : formulas == 1;
                Content content = await LoadAsync(phone, flags.Item, profile, sync);
                (RunHash state, RunHash look) = Recording.Of(content, options, script).HashTo(lastTick);
                var data = new JsonMembers
                {
                    { "item", content.Item },
                    { "pack", content.Pack.Hash },
                    { "ticks", lastTick },
                    { "stateHash", state.ToString() },
                };
                if (content.Kind == "map")
                {
                    data.Add("lookHash", look.ToString());
                }

                Finding[] warnings = sync.Warnings();
                string summary = $"{content.Item}  {lastTick} ticks  {state}";
                return new Outcome(data, string.Join("\n", warnings.Select(warning => warning.ToText()).Prepend(summary)), warnings);
            }
            finally
            {
                await phone.CloseAsync();
            }
        }

        /// <summary>Loads an item, and waits until the phone has reported how that went.</summary>
        private static async Task<Content> LoadAsync(Phone phone, string item, EngineProfile profile, SyncReport sync)
        {
            if (!sync.Result.Items.ContainsKey(item))
            {
                string hint = sync.Warnings().FirstOrDefault()?.Hint ?? "Run `packhouse-phone sync --text` to list what the channel offers.";
                throw new RefusalException(new Finding("not-playable", $"The phone has no pack of {item} that it may play", hint));
            }

            using PackHandle handle = await phone.LoadAsync(item);
            if (Content.TryLoad(handle, profile, out Content? content, out string? problem))
            {
                await handle.ConfirmAsync();
            }

            await phone.WaitAsync();
            const string Hint = "If the game has a profile of its own, give its export as --profile. Otherwise publish the item again.";
            return content ?? throw new RefusalException(new Finding("unreadable-pack", problem!, Hint));
        }

        private static long ReadSeed(string text) => long.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long seed)
            ? seed
            : throw SyncFlags.WrongValue("--seed", text, "a whole number that fits in 64 bits");

        /// <summary>Returns the place of a flag's value among its choices, or null if the flag is not given.</summary>
        private static int? Choose(SyncFlags flags, string flag, string[] choices)
        {
            if (flags.Find(flag) is not string text)
            {
                return null;
            }

            int index = Array.IndexOf(choices, text);
            return index >= 0 ? index : throw SyncFlags.WrongValue(flag, text, $"one of {string.Join(", ", choices)}");
        }
    }
}
