using System;

namespace Packhouse.Play
{
    /// <summary>Says where each tile is in an image. With no <c>sheet</c> among the slots, the whole image is the only tile.</summary>
    internal sealed class TileSheet
    {
        private readonly (int Width, int Height) _image;
        private readonly long _width;
        private readonly long _height;
        private readonly long _margin;
        private readonly long _spacing;
        private readonly long _columns;

        // Smoothing mixes in what lies half a pixel further out, which would be the next tile.
        private readonly double _inset;

        public TileSheet(Value slots, (int Width, int Height) image)
        {
            Value sheet = slots["sheet"];
            _image = image;
            _width = Math.Max(sheet.IsNone ? image.Width : sheet["width"].Number, 1);
            _height = Math.Max(sheet.IsNone ? image.Height : sheet["height"].Number, 1);
            _margin = Math.Max(sheet["margin"].Number, 0);
            _spacing = Math.Max(sheet["spacing"].Number, 0);
            _columns = Math.Max((image.Width - _margin + _spacing) / (_width + _spacing), 0);
            _inset = slots["pixelated"].Flag ? 0 : 0.5;
            Count = _columns * Math.Max((image.Height - _margin + _spacing) / (_height + _spacing), 0);
        }

        public long Count { get; }

        /// <summary>Returns the tile that an animation shows on a tick. With no <c>frames</c>, it shows every tile in turn.</summary>
        public long FrameAt(Value animation, long tick)
        {
            Value frames = animation["frames"];
            long step = tick / Math.Max(animation["frameTime"].Number, 1);
            if (frames.Count == 0)
            {
                return step % Math.Max(Count, 1);
            }

            return frames[(int)(step % frames.Count)].Number;
        }

        /// <summary>Returns a tile's pixels, counted from the top left corner. They are empty if the sheet has no such tile.</summary>
        public Area PixelsOf(long tile)
        {
            if (tile < 0 || tile >= Count)
            {
                return default;
            }

            long left = _margin + tile % _columns * (_width + _spacing);
            long top = _margin + tile / _columns * (_height + _spacing);
            return new Area(left, top, left + _width, top + _height);
        }

        /// <summary>Returns the texture coordinates that show some pixels, and none of their neighbours.</summary>
        public Area CoordinatesOf(in Area pixels) => new(
            (pixels.X0 + _inset) / _image.Width,
            (pixels.Y0 + _inset) / _image.Height,
            (pixels.X1 - _inset) / _image.Width,
            (pixels.Y1 - _inset) / _image.Height);
    }
}
