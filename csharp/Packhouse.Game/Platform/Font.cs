using System;
using System.Runtime.InteropServices;

namespace Packhouse.Game
{
    /// <summary>A font file, which SDL_ttf shapes with HarfBuzz and draws. Any thread may open one, and only the main thread uses it.</summary>
    internal sealed class Font
    {
        // Text is measured at this many pixels to the em.
        private const int MeasuringSize = 128;
        private const int NoHinting = 3;
        private const int LeftToRight = 0;
        private const int RightToLeft = 1;

        // FreeType must not open two fonts at once.
        private static readonly object Opening = new();

        private readonly IntPtr _font;

        /// <summary>Opens a TTF or an OTF file, which stays in memory until the game ends.</summary>
        /// <exception cref="GameException">SDL_ttf cannot open it.</exception>
        public Font(byte[] file, string name)
        {
            IntPtr memory = Marshal.AllocHGlobal(file.Length);
            Marshal.Copy(file, 0, memory, file.Length);
            lock (Opening)
            {
                // If this fails, so does the next call, with the reason.
                _ = TTF_Init();
                _font = Sdl.Checked(TTF_OpenFontRW(Sdl.SDL_RWFromConstMem(memory, file.Length), 1, MeasuringSize), name);
            }

            TTF_SetFontHinting(_font, NoHinting);
            Ascent = (float)TTF_FontAscent(_font) / MeasuringSize;
        }

        /// <summary>How far the baseline is below the top of what <see cref="Render"/> gives, in ems.</summary>
        public float Ascent { get; }

        public bool Has(int character) => TTF_GlyphIsProvided32(_font, character) != 0;

        /// <summary>Returns the width of a run, in ems.</summary>
        public float Measure(TextRun run)
        {
            Prepare(run, MeasuringSize);
            _ = TTF_SizeUTF8(_font, Sdl.Utf8(run.Text), out int width, out _);
            return (float)width / MeasuringSize;
        }

        /// <summary>Returns a new surface with a run in white, or zero if it has nothing to show.</summary>
        public IntPtr Render(TextRun run, int pixelsPerEm)
        {
            Prepare(run, pixelsPerEm);
            return TTF_RenderUTF8_Blended(_font, Sdl.Utf8(run.Text), Paint.White);
        }

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_Init();

        [DllImport(Libraries.SdlTtf)]
        private static extern IntPtr TTF_OpenFontRW(IntPtr file, int closesFile, int size);

        [DllImport(Libraries.SdlTtf)]
        private static extern void TTF_SetFontHinting(IntPtr font, int hinting);

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_FontAscent(IntPtr font);

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_GlyphIsProvided32(IntPtr font, int character);

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_SetFontSize(IntPtr font, int size);

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_SetFontDirection(IntPtr font, int direction);

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_SetFontScriptName(IntPtr font, byte[] script);

        [DllImport(Libraries.SdlTtf)]
        private static extern int TTF_SizeUTF8(IntPtr font, byte[] text, out int width, out int height);

        [DllImport(Libraries.SdlTtf)]
        private static extern IntPtr TTF_RenderUTF8_Blended(IntPtr font, byte[] text, Paint colour);

        private void Prepare(TextRun run, int pixelsPerEm)
        {
            _ = TTF_SetFontSize(_font, pixelsPerEm);
            _ = TTF_SetFontDirection(_font, run.IsRightToLeft ? RightToLeft : LeftToRight);
            _ = TTF_SetFontScriptName(_font, Sdl.Utf8(run.Script));
        }
    }
}
