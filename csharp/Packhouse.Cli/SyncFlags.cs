using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Packhouse.Cli
{
    /// <summary>The flags of <c>sync</c>, which are those of <c>studio phone sync</c>.</summary>
    internal sealed class SyncFlags
    {
        public const string Usage = @"Usage: packhouse-phone sync [OPTIONS]

      Run one splash on the C# phone. It exits 0 for `current`, 2 for any other status, and 1 for bad input.

    Options:
      --config PATH    The file that `studio phone config` wrote.  [required]
      --store PATH     The phone's own folder. It is made if need be.  [required]
      --device TEXT    The device id, which decides its place in rollouts.  [required]
      --platform TEXT  The phone's platform.  [default: android]
      --api INTEGER    The app's engine API. By default it is new enough for every pack.
      --region TEXT    The region that the app tells its phone, such as DE.
      --app-version TEXT
                       The version that the app tells its phone, such as 2.3.1.
      --tag TEXT       A tag that the app tells its phone, such as beta-testers.
      --owned TEXT     An item that the player owns: fetched, and never evicted.
      --want TEXT      An on-demand item to fetch.
      --shipped PATH   A store that `studio phone fill` made, as if inside the app.
      --text           Write for people, not as JSON.
      --help           Show this message and exit.";

        private static readonly string[] Names =
        {
            "--config", "--store", "--device", "--platform", "--api", "--region", "--app-version", "--tag", "--owned", "--want", "--shipped",
        };

        private readonly Dictionary<string, List<string>> _values;
        private readonly List<string> _items = new();

        /// <summary>Reads what follows the command's name. Another command may have more flags, and one item, which is wanted.</summary>
        /// <exception cref="RefusalException">A flag is unknown, missing or wrong.</exception>
        public SyncFlags(string[] arguments, string[]? moreNames = null, bool takesItem = false)
        {
            _values = Names.Concat(moreNames ?? Enumerable.Empty<string>()).ToDictionary(name => name, _ => new List<string>());
            ReadArguments(new Queue<string>(arguments), takesItem);
            if (takesItem && (_items.Count != 1 || !TextRule.Item.Allows(Item)))
            {
                throw WrongValue("ITEM", string.Join(" ", _items), TextRule.Item.Description);
            }

            _values["--want"].AddRange(_items);
            Config = Required("--config");
            Store = Required("--store");
            Shipped = Find("--shipped");
            Owned = Checked("--owned", TextRule.Item);
            Want = Checked("--want", TextRule.Item);
            Device = new DeviceInfo(Required("--device"), Checked("--platform", TextRule.Platform).LastOrDefault() ?? "android", ReadApi());
            Audience = AudienceFlags.Read(Find("--region"), Find("--app-version"), _values["--tag"]);
            CheckFolders();
        }

        public string Item => _items[0];

        public string Config { get; }

        public string Store { get; }

        public string? Shipped { get; }

        public List<string> Owned { get; }

        public List<string> Want { get; }

        public DeviceInfo Device { get; }

        public AudienceInfo Audience { get; }

        public static RefusalException WrongUsage(string found) => new(new Finding("usage", found, "See `packhouse-phone --help`."));

        public static RefusalException WrongValue(string flag, string value, string allowed) =>
            new(new Finding("usage", $"{flag} is '{value}'", $"Give {flag} {allowed}."));

        /// <summary>Returns the last value of a flag, or null if it is not given.</summary>
        public string? Find(string flag) => _values[flag].LastOrDefault();

        private void ReadArguments(Queue<string> arguments, bool takesItem)
        {
            while (arguments.TryDequeue(out string? argument))
            {
                if (takesItem && !argument.StartsWith('-'))
                {
                    _items.Add(argument);
                    continue;
                }

                string[] parts = argument.Split('=', 2);
                if (!_values.TryGetValue(parts[0], out List<string>? values))
                {
                    throw WrongUsage($"there is no flag {parts[0]}");
                }

                if (parts.Length == 1 && arguments.Count == 0)
                {
                    throw WrongUsage($"{argument} needs a value");
                }

                values.Add(parts.Length == 2 ? parts[1] : arguments.Dequeue());
            }
        }

        private string Required(string flag)
        {
            string? value = Find(flag);
            return string.IsNullOrEmpty(value) ? throw WrongUsage($"{flag} is missing or empty") : value;
        }

        private List<string> Checked(string flag, TextRule rule)
        {
            string? wrong = _values[flag].Find(value => !rule.Allows(value));
            return wrong is null ? _values[flag] : throw WrongValue(flag, wrong, rule.Description);
        }

        private int ReadApi()
        {
            string? text = Find("--api");
            if (text is null)
            {
                return int.MaxValue;
            }

            if (!int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out int api))
            {
                throw WrongValue("--api", text, "the app's engine API, such as 1");
            }

            return api;
        }

        private void CheckFolders()
        {
            if (Shipped is not null && !Directory.Exists(Shipped))
            {
                throw WrongValue("--shipped", Shipped, "the folder that `studio phone fill` wrote");
            }

            for (string? path = Path.GetFullPath(Store); path is not null; path = Path.GetDirectoryName(path))
            {
                if (File.Exists(path))
                {
                    throw WrongValue("--store", Store, "a folder, which need not exist yet");
                }
            }
        }
    }
}
