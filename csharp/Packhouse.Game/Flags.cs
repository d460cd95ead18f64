using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Packhouse.Game
{
    /// <summary>The command line.</summary>
    internal sealed class Flags
    {
        private const string Usage = "Usage: packhouse-game --app FOLDER --store FOLDER [--port N] [--width PIXELS] "
            + "[--language TAG] [--region CODE] [--app-version VERSION] [--tag NAME]. `make game` fills in the folders.";

        /// <exception cref="GameException">A flag is unknown, missing or out of range.</exception>
        public Flags(string[] words)
        {
            for (int index = 0; index < words.Length; index += 2)
            {
                string value = words.ElementAtOrDefault(index + 1) ?? "";
                switch (words[index])
                {
                    case "--app":
                        App = value;
                        break;
                    case "--store":
                        Store = value;
                        break;
                    case "--port":
                        Port = ReadNumber("--port", value, 1024, 65535);
                        break;
                    case "--width":
                        Width = ReadNumber("--width", value, 160, 7680);
                        break;
                    case "--language":
                        Language = ReadLanguage(value);
                        break;
                    case "--region":
                        Region = value;
                        break;
                    case "--app-version":
                        AppVersion = value;
                        break;
                    case "--tag":
                        Tags.AddRange(value.Split(','));
                        break;
                    default:
                        throw new GameException($"There is no flag {words[index]}.\n{Usage}");
                }
            }

            if (App.Length == 0 || Store.Length == 0)
            {
                throw new GameException(Usage);
            }
        }

        /// <summary>The folder of what the game ships with: <c>phone.json</c>, <c>profile.json</c> and <c>fonts</c>.</summary>
        public string App { get; } = "";

        /// <summary>The phone's store.</summary>
        public string Store { get; } = "";

        /// <summary>The port on this machine at which two copies meet.</summary>
        public int Port { get; } = 7460;

        public int Width { get; } = Canvas.Width;

        /// <summary>The language to show packs in. With null, it is the system's.</summary>
        public string? Language { get; }

        public string? Region { get; }

        public string? AppVersion { get; }

        public List<string> Tags { get; } = new();

        private static string ReadLanguage(string text)
        {
            if (!Regex.IsMatch(text, @"\A[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*\z"))
            {
                throw new GameException("--language takes a language tag, such as ar or pt-BR.");
            }

            return text;
        }

        private static int ReadNumber(string flag, string text, int lowest, int highest)
        {
            if (!int.TryParse(text, out int number) || number < lowest || number > highest)
            {
                throw new GameException($"{flag} takes a whole number from {lowest} to {highest}.");
            }

            return number;
        }
    }
}
