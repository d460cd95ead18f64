using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Packhouse.Game
{
    /// <summary>A stretch of a line that has one direction, one script and one font. That is as much as SDL_ttf can shape at once.</summary>
    internal sealed class TextRun
    {
        // Unicode's codes for the characters that all scripts share, and for accents, which take their letter's script.
        private const string CommonScript = "Zyyy";
        private const string InheritedScript = "Zinh";

        // FRIBIDI_PAR_ON: the line's first letter decides its direction.
        private const int DirectionOfFirstLetter = 0x40;

        private readonly sbyte _level;

        // Where its first character is in the line, counted from the left.
        private int _place;

        private TextRun(sbyte level, string script, Font font)
        {
            _level = level;
            Script = script;
            Font = font;
        }

        public string Text { get; private set; } = "";

        /// <summary>The ISO 15924 code of its script, such as <c>Deva</c>.</summary>
        public string Script { get; }

        public Font Font { get; }

        public bool IsRightToLeft => _level % 2 == 1;

        /// <summary>Cuts a line into runs, and returns them from left to right. A character is drawn in the first font that has it.</summary>
        public static List<TextRun> Split(string line, IReadOnlyList<Font> fonts)
        {
            int[] characters = MemoryMarshal.Cast<byte, int>(Encoding.UTF32.GetBytes(line)).ToArray();
            int[] places = new int[characters.Length];
            sbyte[] levels = new sbyte[characters.Length];
            int direction = DirectionOfFirstLetter;
            _ = fribidi_log2vis(characters, characters.Length, ref direction, null, places, null, levels);

            var runs = new List<TextRun>();
            for (int index = 0; index < characters.Length; index++)
            {
                TextRun? last = runs.LastOrDefault();
                TextRun next = StyleOf(characters[index], levels[index], last, fonts);
                if (last is null || (last._level, last.Script, last.Font) != (next._level, next.Script, next.Font))
                {
                    next._place = places[index];
                    runs.Add(next);
                }

                runs[^1].Text += char.ConvertFromUtf32(characters[index]);
            }

            return runs.OrderBy(run => run._place).ToList();
        }

        /// <summary>Returns an empty run in a character's style. Punctuation and accents keep that of the letter before, if they can.</summary>
        private static TextRun StyleOf(int character, sbyte level, TextRun? last, IReadOnlyList<Font> fonts)
        {
            string script = ScriptOf(character);
            if (last is not null && script is CommonScript or InheritedScript)
            {
                // A joiner needs no glyph, and works only inside its run.
                if (script == InheritedScript || last.Font.Has(character))
                {
                    return new TextRun(level, last.Script, last.Font);
                }

                script = last.Script;
            }

            return new TextRun(level, script, fonts.FirstOrDefault(font => font.Has(character)) ?? fonts[0]);
        }

        private static string ScriptOf(int character)
        {
            byte[] code = new byte[4];
            hb_tag_to_string(hb_unicode_script(hb_unicode_funcs_get_default(), character), code);
            return Encoding.ASCII.GetString(code);
        }

        [DllImport(Libraries.FriBidi)]
        private static extern sbyte fribidi_log2vis(
            int[] text, int length, ref int direction, int[]? reordered, [Out] int[] places, int[]? origins, [Out] sbyte[] levels);

        [DllImport(Libraries.HarfBuzz)]
        private static extern IntPtr hb_unicode_funcs_get_default();

        [DllImport(Libraries.HarfBuzz)]
        private static extern uint hb_unicode_script(IntPtr functions, int character);

        [DllImport(Libraries.HarfBuzz)]
        private static extern void hb_tag_to_string(uint tag, [Out] byte[] text);
    }
}
