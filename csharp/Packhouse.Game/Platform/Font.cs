using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Packhouse.Game
{
    /// <summary>A sheet of letters in square cells, at a few sizes. <c>registry/demo/game_font.py</c> writes it.</summary>
    internal sealed class Font
    {
        /// <summary>The side of a cell, in ems. A letter starts <see cref="Margin"/> from its left edge.</summary>
        public const float CellSize = 1.5f;
        public const float Margin = 0.125f;

        private readonly string _characters;
        private readonly float[] _advances;
        private readonly int _columns;
        private readonly SortedList<long, IntPtr> _sheetsBySize = new();

        public Font(IntPtr renderer, string folder)
        {
            var description = JsonValue.Parse(File.ReadAllBytes(Path.Combine(folder, "font.json")));
            _characters = description["characters"].AsText();
            _advances = description["advances"].AsList().Select(thousandths => thousandths.AsInteger() / 1000f).ToArray();
            _columns = (int)description["columns"].AsInteger();
            foreach (long size in description["sizes"].AsList().Select(size => size.AsInteger()))
            {
                _sheetsBySize[size] = LoadSheet(renderer, Path.Combine(folder, $"font-{size}.bmp"));
            }
        }

        /// <summary>Returns the smallest sheet that is sharp at this many pixels to the em.</summary>
        public IntPtr SheetFor(float pixels)
        {
            foreach ((long size, IntPtr sheet) in _sheetsBySize)
            {
                if (size >= pixels)
                {
                    return sheet;
                }
            }

            return _sheetsBySize.Values.Last();
        }

        /// <summary>Returns the width of a line, in ems.</summary>
        public float Measure(string line) => line.Sum(Advance);

        public float Advance(char character) => _advances[IndexOf(character)];

        /// <summary>Returns where a corner of a character's cell is on a sheet. The top left corner is (0, 0), and the opposite one (1, 1).</summary>
        public Vector2 FindCorner(char character, Vector2 corner)
        {
            int row = Math.DivRem(IndexOf(character), _columns, out int column);
            return (new Vector2(column, row) + corner) / _columns;
        }

        private static IntPtr LoadSheet(IntPtr renderer, string path)
        {
            IntPtr file = Sdl.Checked(Sdl.SDL_RWFromFile(Sdl.Utf8(path), Sdl.Utf8("rb")), path);
            IntPtr surface = Sdl.Checked(Sdl.SDL_LoadBMP_RW(file, 1), path);
            IntPtr sheet = Sdl.Checked(Sdl.SDL_CreateTextureFromSurface(renderer, surface), path);
            Sdl.SDL_FreeSurface(surface);
            _ = Sdl.SDL_SetTextureScaleMode(sheet, Sdl.LinearScaling);
            return sheet;
        }

        /// <summary>Returns a character's cell. One that the font lacks gets the first cell, which is a question mark.</summary>
        private int IndexOf(char character) => Math.Max(0, _characters.IndexOf(character));
    }
}
