using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>The phones that an offer is for. They meet every facet that is set, each by any one of its values.</summary>
    internal sealed class Audience
    {
        private static readonly string[] Facets = { "platforms", "regions", "appVersion", "tags" };
        private static readonly string[] Bounds = { "atLeast", "above", "atMost", "below" };

        private readonly List<string>? _platforms;
        private readonly List<string>? _regions;
        private readonly List<string>? _tags;
        private readonly Dictionary<string, VersionNumbers>? _versionByBound;

        private Audience(Fields fields)
        {
            RefuseOtherKeys(fields, Facets);
            _platforms = ReadNames(fields, "platforms");
            _regions = ReadNames(fields, "regions");
            _tags = ReadNames(fields, "tags");
            if (fields.Json.Find("appVersion") is not null)
            {
                RefuseOtherKeys(fields.Child("appVersion"), Bounds);
                _versionByBound = fields.Map("appVersion", TextRule.Any, ReadBound);
            }
        }

        /// <summary>Reads an audience. Returns null if it is malformed or has an unknown key, which may narrow it.</summary>
        public static Audience? Read(JsonValue json)
        {
            try
            {
                return new Audience(new Fields(json, "the audience"));
            }
            catch (InvalidContentException)
            {
                return null;
            }
        }

        public bool Includes(string platform, AudienceInfo told)
        {
            if (_platforms is not null && !_platforms.Contains(platform))
            {
                return false;
            }

            if (_regions is not null && (told.Region is null || !_regions.Contains(ToAsciiCapitals(told.Region))))
            {
                return false;
            }

            if (_tags is not null && !_tags.Intersect(told.Tags).Any())
            {
                return false;
            }

            return _versionByBound is null
                || (told.Version is not null && _versionByBound.All(pair => Meets(pair.Key, told.Version.Compare(pair.Value))));
        }

        private static bool Meets(string bound, int order) => bound switch
        {
            "atLeast" => order >= 0,
            "above" => order > 0,
            "atMost" => order <= 0,
            _ => order < 0,
        };

        private static string ToAsciiCapitals(string text) =>
            string.Concat(text.Select(letter => letter is >= 'a' and <= 'z' ? char.ToUpperInvariant(letter) : letter));

        private static void RefuseOtherKeys(Fields fields, string[] keys)
        {
            if (fields.Json.AsMap().Keys.Except(keys).Any())
            {
                throw fields.Malformed("each key", string.Join(" or ", keys));
            }
        }

        private static List<string>? ReadNames(Fields fields, string key)
        {
            if (fields.Json.Find(key) is null)
            {
                return null;
            }

            List<string> names = fields.Texts(key, TextRule.Any);
            return names.Count > 0 ? names : throw fields.Malformed(key, "an array of at least one name");
        }

        private static VersionNumbers ReadBound(Fields range, string key)
        {
            var parts = range.Json[key].AsList().Select(part => part.AsInteger()).ToList();
            if (parts.Any(part => part is < 0 or > JsonValue.MaxInteger))
            {
                throw range.Malformed(key, "an array of integers from 0");
            }

            return new VersionNumbers(parts);
        }
    }
}
