using System.Collections.Generic;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>Gives a pack's texts in the player's language, each with its font. It keeps them, since translating allocates.</summary>
    internal sealed class Captions
    {
        private readonly Content _content;
        private readonly PlayOptions _options;
        private readonly Dictionary<string, Translation> _translationByText = new();

        public Captions(Content content, PlayOptions options)
        {
            _content = content;
            _options = options;
        }

        public (string Text, Font? Font) Title => Translate(_content.Title);

        /// <summary>Returns a text and its font: that of its language, or else the one that its block names, or else null.</summary>
        public (string Text, Font? Font) Translate(string text, string? blockFont = null)
        {
            if (!_translationByText.TryGetValue(text, out Translation translation))
            {
                translation = _translationByText[text] = _content.Translate(text, _options.Language, _options.Gore);
            }

            return (translation.Text, _content.FindFont(translation.Font ?? blockFont));
        }
    }
}
