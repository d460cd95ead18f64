using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The parts of a language tag, in lower case. It follows <c>packs/base/language_tags.py</c>.</summary>
    internal sealed class LanguageTag
    {
        private const int NoMatch = int.MaxValue;

        private readonly string _language;
        private readonly string _script = "";
        private readonly string _region = "";
        private readonly string _rest;

        /// <summary>Splits any text. It also reads what phones give: <c>pt_BR.UTF-8</c> and <c>zh_TW_#Hant</c>.</summary>
        public LanguageTag(string text)
        {
            string cleaned = string.Concat(text.Split('.', '@')[0].Where(letter => letter != '#').Select(LowerCase));
            string[] subtags = cleaned.Split('-', '_');
            _language = WithoutAlias(subtags[0]);
            int next = 1;
            for (; next < subtags.Length; next++)
            {
                string subtag = subtags[next];
                if (_script.Length == 0 && IsMadeOf(subtag, 4, 'a', 'z'))
                {
                    _script = subtag;
                }
                else if (_region.Length == 0 && (IsMadeOf(subtag, 2, 'a', 'z') || IsMadeOf(subtag, 3, '0', '9')))
                {
                    _region = subtag;
                }
                else
                {
                    break;
                }
            }

            _rest = string.Join("-", subtags.Skip(next));
            if (_script.Length == 0)
            {
                _script = UsualScript(_language, _region);
            }
        }

        /// <summary>Returns the index of the offered tag that suits a reader of this one best, or -1 if none will do.</summary>
        public int BestMatch(IReadOnlyList<LanguageTag> offered)
        {
            int best = -1;
            int bestDistance = NoMatch;
            for (int index = 0; index < offered.Count; index++)
            {
                int distance = DistanceTo(offered[index]);
                if (distance < bestDistance)
                {
                    best = index;
                    bestDistance = distance;
                }
            }

            return best;
        }

        // Only ASCII is lowered, so that no culture's rules apply.
        private static char LowerCase(char letter) => letter is >= 'A' and <= 'Z' ? (char)(letter - 'A' + 'a') : letter;

        private static bool IsMadeOf(string subtag, int length, char first, char last) =>
            subtag.Length == length && subtag.All(character => character >= first && character <= last);

        private static string WithoutAlias(string language) => language switch
        {
            "iw" => "he",
            "in" => "id",
            "ji" => "yi",
            "no" => "nb",
            "tl" => "fil",
            _ => language,
        };

        private static string UsualScript(string language, string region) => language switch
        {
            "zh" when region is "tw" or "hk" or "mo" => "hant",
            "zh" => "hans",
            "sr" => "cyrl",
            _ => "",
        };

        private int DistanceTo(LanguageTag offered)
        {
            bool scriptsClash = _script.Length > 0 && offered._script.Length > 0 && _script != offered._script;
            if (_language.Length == 0 || _language != offered._language || scriptsClash)
            {
                return NoMatch;
            }

            int distance;
            if (_region == offered._region)
            {
                distance = 0;
            }
            else if (offered._region.Length == 0)
            {
                distance = 4;
            }
            else if (_language == "en")
            {
                // The text as written is usually English. It suits en-US better than a translation for en-GB does.
                return NoMatch;
            }
            else
            {
                distance = 8;
            }

            if (_script != offered._script)
            {
                distance += 2;
            }

            if (_rest != offered._rest)
            {
                distance += 1;
            }

            return distance;
        }
    }
}
