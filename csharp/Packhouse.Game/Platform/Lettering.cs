using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse.Game
{
    /// <summary>Lays out lines of text, and keeps a texture of each run that was drawn lately.</summary>
    internal sealed class Lettering
    {
        private const int MaxKept = 512;
        private const int MaxTextureWidth = 4096;

        // In pixels to the em. Text is drawn at the first of these that is large enough, and then scaled.
        private static readonly int[] Sizes = { 12, 16, 20, 24, 28, 36, 48, 64, 96, 128 };

        private readonly IntPtr _renderer;
        private readonly Font[] _ownFonts;
        private readonly Dictionary<(string, Font?), (TextRun Run, float Width)[]> _runsByLine = new();
        private readonly Dictionary<(TextRun, int), (IntPtr Texture, float Height)> _textureByRun = new();

        /// <summary>Opens the game's own fonts, which are tried in the order of their names.</summary>
        /// <exception cref="GameException">The folder has no font, or one is damaged.</exception>
        public Lettering(IntPtr renderer, string fontFolder)
        {
            _renderer = renderer;
            IEnumerable<string> paths = Directory.GetFiles(fontFolder, "*.ttf").OrderBy(path => path, StringComparer.Ordinal);
            _ownFonts = paths.Select(path => new Font(File.ReadAllBytes(path), path)).ToArray();
            if (_ownFonts.Length == 0)
            {
                throw new GameException($"{fontFolder} has no font. Put a .ttf file there.");
            }
        }

        /// <summary>Returns the runs of a line from left to right, with their widths in ems. The game's fonts fill any gap in a font.</summary>
        public (TextRun Run, float Width)[] LayOut(string line, Font? font)
        {
            if (!_runsByLine.TryGetValue((line, font), out (TextRun, float)[]? runs))
            {
                Font[] fonts = font is null ? _ownFonts : _ownFonts.Prepend(font).ToArray();
                runs = TextRun.Split(line, fonts).Select(run => (run, run.Font.Measure(run))).ToArray();
                _runsByLine[(line, font)] = runs;
            }

            return runs;
        }

        /// <summary>Returns a run as a white texture that is sharp at about this size, and its height in ems. It may have no texture.</summary>
        public (IntPtr Texture, float Height) Render(TextRun run, float width, float pixelsPerEm)
        {
            int size = Sizes.Where(size => size >= pixelsPerEm).DefaultIfEmpty(Sizes[^1]).First();
            size = (int)Math.Clamp(MaxTextureWidth / (width + 1), 1, size);
            if (!_textureByRun.TryGetValue((run, size), out (IntPtr Texture, float Height) rendered))
            {
                IntPtr surface = run.Font.Render(run, size);
                if (surface != IntPtr.Zero)
                {
                    rendered.Height = (float)Sdl.SizeOf(surface).Height / size;
                    rendered.Texture = Sdl.TurnIntoTexture(_renderer, surface);
                }

                _textureByRun[(run, size)] = rendered;
            }

            return rendered;
        }

        /// <summary>Forgets everything once too much has built up, as it does under a running clock. Call it between frames.</summary>
        public void Tidy()
        {
            if (_runsByLine.Count + _textureByRun.Count <= MaxKept)
            {
                return;
            }

            foreach ((IntPtr texture, _) in _textureByRun.Values.Where(rendered => rendered.Texture != IntPtr.Zero))
            {
                Sdl.SDL_DestroyTexture(texture);
            }

            _textureByRun.Clear();
            _runsByLine.Clear();
        }
    }
}
