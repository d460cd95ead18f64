namespace Packhouse.Play
{
    /// <summary>A text as a reader of some language sees it.</summary>
    public readonly struct Translation
    {
        internal Translation(string text, string? language, string? font)
        {
            Text = text;
            Language = language;
            Font = font;
        }

        /// <summary>The translated text, or the text as it is written if no translation suits.</summary>
        public string Text { get; }

        /// <summary>The tag of the translation, such as <c>pt</c>. It is null if the text is as it is written.</summary>
        public string? Language { get; }

        /// <summary>The name of that language's font asset. With null, keep the font that the text would have had.</summary>
        public string? Font { get; }
    }
}
