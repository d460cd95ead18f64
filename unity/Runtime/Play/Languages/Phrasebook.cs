using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>A pack's translations and its languages' fonts, at one gore level. It follows <c>packs/runtime/languages.py</c>.</summary>
    internal sealed class Phrasebook
    {
        private readonly Dictionary<string, Value[]> _translationsByText = new();
        private readonly Value[] _fonts;
        private readonly LanguageTag[] _fontTags;

        public Phrasebook(Content content, GoreLevel gore)
        {
            _fonts = EntriesOf(content, "typefaces", gore).ToArray();
            _fontTags = TagsOf(_fonts);
            foreach (Value entry in EntriesOf(content, "phrases", gore))
            {
                _translationsByText.TryAdd(entry["text"].Text, entry["translations"].Items);
            }
        }

        public Translation Translate(string text, string? language)
        {
            if (language is null || !_translationsByText.TryGetValue(text, out Value[]? translations))
            {
                return new Translation(text, null, null);
            }

            int best = new LanguageTag(language).BestMatch(TagsOf(translations));
            if (best < 0)
            {
                return new Translation(text, null, null);
            }

            string tag = translations[best]["language"].Text;
            int font = new LanguageTag(tag).BestMatch(_fontTags);
            return new Translation(translations[best]["text"].Text, tag, font < 0 ? null : _fonts[font]["font"].Text);
        }

        private static LanguageTag[] TagsOf(Value[] entries) => Array.ConvertAll(entries, entry => new LanguageTag(entry["language"].Text));

        private static IEnumerable<Value> EntriesOf(Content content, string behaviour, GoreLevel gore) => content.Having(behaviour)
            .Where(bound => bound.Block.IsFor(gore))
            .SelectMany(bound => bound.Slots["entries"].AtGore(gore).Items);
    }
}
