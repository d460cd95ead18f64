using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Packhouse
{
    /// <summary>A rule for a piece of text in the protocol, such as a hash or an item's name.</summary>
    internal sealed class TextRule
    {
        public static readonly TextRule Any = new("text", _ => true);
        public static readonly TextRule Hash = new("64 lower-case hex digits", IsHash);
        public static readonly TextRule Channel = new("live, test or internal", text => text is "live" or "test" or "internal");
        public static readonly TextRule Item = Matching("KIND/ID, such as map/tiny-arena", "[a-z][a-z0-9-]{0,31}/[a-z0-9][a-z0-9._-]{0,63}");
        public static readonly TextRule Platform = Matching("a platform of the engine profile, such as android", "[A-Za-z0-9._-]{1,32}");
        public static readonly TextRule HeadName = Matching("the name of a head", "[A-Za-z0-9_-]{1,128}");
        public static readonly TextRule Salt = Matching("1 to 128 visible ASCII characters", "[!-~]{1,128}");
        public static readonly TextRule PayloadType = Matching("1 to 200 printable ASCII characters", "[ -~]{1,200}");
        public static readonly TextRule Printable = new("printable ASCII", text => text.All(letter => letter is >= ' ' and <= '~'));
        public static readonly TextRule Base64Digits = new("base64 with no padding", text => text.All(IsBase64Digit));
        public static readonly TextRule Url = new("an http or https URL", IsUrl);

        private TextRule(string description, Func<string, bool> allows)
        {
            Description = description;
            Allows = allows;
        }

        public string Description { get; }

        public Func<string, bool> Allows { get; }

        /// <summary>Returns an argument of a public method, or throws if it breaks this rule.</summary>
        public string CheckArgument(string? text, string parameter)
        {
            if (text is null || !Allows(text))
            {
                throw new ArgumentException($"Expected {Description}, and found '{text}'.", parameter);
            }

            return text;
        }

        /// <summary>Returns a copy of an argument of a public method, or throws if an element breaks this rule.</summary>
        public List<string> CheckArguments(IEnumerable<string>? texts, string parameter)
        {
            texts ??= Array.Empty<string>();
            return texts.Select(text => CheckArgument(text, parameter)).ToList();
        }

        private static TextRule Matching(string description, string pattern) => new(description, new Regex($@"\A{pattern}\z").IsMatch);

        private static bool IsBase64Digit(char digit) => digit is >= 'A' and <= 'Z' or >= 'a' and <= 'z' or >= '0' and <= '9' or '+' or '/';

        private static bool IsUrl(string text) =>
            Uri.TryCreate(text, UriKind.Absolute, out Uri? url) && url.Scheme is "http" or "https";

        private static bool IsHash(string text)
        {
            foreach (char digit in text)
            {
                if (digit is not (>= '0' and <= '9' or >= 'a' and <= 'f'))
                {
                    return false;
                }
            }

            return text.Length == 64;
        }
    }
}
