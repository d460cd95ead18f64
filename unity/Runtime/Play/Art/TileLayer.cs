using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Packhouse.Play
{
    /// <summary>Draws the behaviour <c>tiling</c>: the cells of a grid that are in view, each with a tile of a sheet.</summary>
    internal sealed class TileLayer : IDrawing
    {
        private static readonly Regex CellPattern = new(@"\A([0-9]{1,5})([dhv]{0,3})\z");

        // The corners of a cell's two triangles, from its top left corner.
        private static readonly (int Across, int Down)[] Corners = { (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1) };

        private readonly Value _slots;
        private readonly TileSheet _sheet;

        // From the top. Null is an empty cell, and rows may differ in length.
        private readonly Cell?[][] _rows;
        private readonly Dictionary<long, Value> _animationByTile = new();

        public TileLayer(Value slots, TileSheet sheet)
        {
            _slots = slots;
            _sheet = sheet;
            string[][] texts = Array.ConvertAll(slots["rows"].Items, row => row.Text.Split(' ', StringSplitOptions.RemoveEmptyEntries));
            Dictionary<string, Cell?> cellByText = texts.SelectMany(row => row).Distinct().ToDictionary(text => text, ReadCell);
            _rows = Array.ConvertAll(texts, row => Array.ConvertAll(row, text => cellByText[text]));
            foreach (Value animation in slots["animations"].Items)
            {
                _animationByTile[animation["tile"].Number] = animation;
            }
        }

        public void Draw(ArtMesh mesh, long tick)
        {
            double width = Math.Max(_slots["tile"].Number, 1);
            double height = _slots["tileHeight"].Number > 0 ? _slots["tileHeight"].Number : width;
            double left = _slots["at"].Point.X;
            double top = _slots["at"].Point.Y + _rows.Length * height;
            Area visible = mesh.Visible;
            int firstRow = (int)Math.Clamp((top - visible.Y1) / height, 0, _rows.Length);
            int firstColumn = (int)Math.Clamp((visible.X0 - left) / width, 0, int.MaxValue);
            for (int row = firstRow; row < _rows.Length && top - row * height > visible.Y0; row++)
            {
                for (int column = firstColumn; column < _rows[row].Length && left + column * width < visible.X1; column++)
                {
                    if (_rows[row][column] is Cell cell)
                    {
                        var box = new Area(left + column * width, top - (row + 1) * height, left + (column + 1) * width, top - row * height);
                        DrawCell(mesh, cell, box, tick);
                    }
                }
            }
        }

        /// <summary>Returns the cell that a text such as <c>13h</c> names, or null if it is empty or wrongly written.</summary>
        private static Cell? ReadCell(string text)
        {
            GroupCollection groups = CellPattern.Match(text).Groups;
            string flips = groups[2].Value;
            if (!groups[0].Success || flips.Distinct().Count() < flips.Length)
            {
                return null;
            }

            return new Cell(int.Parse(groups[1].Value, CultureInfo.InvariantCulture), flips);
        }

        private void DrawCell(ArtMesh mesh, Cell cell, in Area box, long tick)
        {
            long tile = _animationByTile.TryGetValue(cell.Tile, out Value? animation) ? _sheet.FrameAt(animation, tick) : cell.Tile;
            Area pixels = _sheet.PixelsOf(tile);
            if (pixels.IsEmpty)
            {
                return;
            }

            Area source = _sheet.CoordinatesOf(pixels);
            foreach ((int across, int down) in Corners)
            {
                (int u, int v) = cell.CornerOfTile(across, down);
                mesh.Add(box.X0 + across * box.Width, box.Y1 - down * box.Height, source.X0 + u * source.Width, source.Y0 + v * source.Height);
            }
        }

        /// <summary>A tile, and how it is flipped.</summary>
        private sealed class Cell
        {
            private readonly bool _isDiagonal;
            private readonly bool _isHorizontal;
            private readonly bool _isVertical;

            public Cell(int tile, string flips)
            {
                Tile = tile;
                _isDiagonal = flips.Contains('d');
                _isHorizontal = flips.Contains('h');
                _isVertical = flips.Contains('v');
            }

            public int Tile { get; }

            /// <summary>Returns the corner of the tile that shows at a corner of the cell. It undoes the flips, last first.</summary>
            public (int Across, int Down) CornerOfTile(int across, int down)
            {
                across = _isHorizontal ? 1 - across : across;
                down = _isVertical ? 1 - down : down;
                return _isDiagonal ? (down, across) : (across, down);
            }
        }
    }
}
