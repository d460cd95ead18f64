using System;

namespace Packhouse.Play
{
    /// <summary>Fills a box with the present frame of an image: stretched, repeated or nine-sliced.</summary>
    internal sealed class ImageFill
    {
        // A pack could ask for billions of copies in one view. Beyond this many, each of a few pixels on screen, they are enlarged.
        private const int MaxCopies = 16_384;

        private readonly Value _slots;
        private readonly TileSheet _sheet;
        private readonly Slice[] _columns = new Slice[3];
        private readonly Slice[] _rows = new Slice[3];

        public ImageFill(Value slots, TileSheet sheet)
        {
            _slots = slots;
            _sheet = sheet;
        }

        /// <summary>Returns the pixels that show on a tick. They are empty if the sheet lacks that frame.</summary>
        public Area PixelsAt(long tick) => _sheet.PixelsOf(_slots["sheet"].IsNone ? 0 : _sheet.FrameAt(_slots, tick));

        /// <summary>Fills a box with some pixels. With <paramref name="slabs"/>, only what lies inside them is kept.</summary>
        public void Fill(ArtMesh mesh, in Area box, in Area pixels, Slabs? slabs = null)
        {
            Value borders = _slots["nineSlice"];
            Cut(_columns, pixels.X0, pixels.X1, borders["left"].Number, borders["right"].Number, box.Width);
            Cut(_rows, pixels.Y0, pixels.Y1, borders["top"].Number, borders["bottom"].Number, box.Height);
            foreach (Slice row in _rows)
            {
                foreach (Slice column in _columns)
                {
                    var source = new Area(column.FirstPixel, row.FirstPixel, column.EndPixel, row.EndPixel);
                    var cell = new Area(box.X0 + column.Start, box.Y1 - row.End, box.X0 + column.End, box.Y1 - row.Start);
                    Area visible = cell.Within(mesh.Visible);
                    if (!source.IsEmpty && !visible.IsEmpty)
                    {
                        FillCell(mesh, cell, _sheet.CoordinatesOf(source), LimitCopies(column.CopyLength, row.CopyLength, visible), slabs);
                    }
                }
            }
        }

        /// <summary>Returns the size of a copy, doubled as often as it takes for no more than about <see cref="MaxCopies"/> to be visible.</summary>
        private static (double Width, double Height) LimitCopies(double width, double height, in Area visible)
        {
            while (Math.Ceiling(visible.Width / width) * Math.Ceiling(visible.Height / height) > MaxCopies)
            {
                if (visible.Width / width > visible.Height / height)
                {
                    width *= 2;
                }
                else
                {
                    height *= 2;
                }
            }

            return (width, height);
        }

        private static void FillCell(ArtMesh mesh, in Area cell, in Area source, (double Width, double Height) size, Slabs? slabs)
        {
            if (slabs is null)
            {
                LayCopies(mesh, cell, source, size, null);
                return;
            }

            for (int index = 0; index < slabs.Count; index++)
            {
                LayCopies(mesh, cell, source, size, slabs[index]);
            }
        }

        /// <summary>Lays copies from a cell's top left corner, and adds those that are in view.</summary>
        private static void LayCopies(ArtMesh mesh, in Area cell, in Area source, (double Width, double Height) size, Slab? slab)
        {
            Area kept = slab is null ? cell : cell.Within(Area.Of(slab.Bounds));
            Area visible = kept.Within(mesh.Visible);
            if (visible.IsEmpty)
            {
                return;
            }

            for (long row = (long)((cell.Y1 - visible.Y1) / size.Height); cell.Y1 - row * size.Height > visible.Y0; row++)
            {
                for (long column = (long)((visible.X0 - cell.X0) / size.Width); cell.X0 + column * size.Width < visible.X1; column++)
                {
                    double left = cell.X0 + column * size.Width;
                    double top = cell.Y1 - row * size.Height;
                    var copy = new Area(left, top - size.Height, left + size.Width, top);
                    Area shown = copy.Within(kept);
                    if (!shown.IsEmpty)
                    {
                        mesh.AddCopy(copy, source, shown, slab);
                    }
                }
            }
        }

        /// <summary>Cuts one axis into a border, a middle and a border. Borders that are too long for it shrink in proportion.</summary>
        private void Cut(Slice[] slices, double firstPixel, double endPixel, long firstBorder, long lastBorder, double length)
        {
            double middleFirst = Math.Min(firstPixel + firstBorder, endPixel);
            double middleEnd = Math.Max(endPixel - lastBorder, middleFirst);
            double pixelLength = (double)Units.Metre / Math.Max(_slots["pixelsPerMetre"].Number, 1);
            double borderPixelLength = Math.Min(pixelLength, length / Math.Max(firstBorder + lastBorder, 1));
            double start = firstBorder * borderPixelLength;
            double stop = length - lastBorder * borderPixelLength;

            // Copies of a single pixel look the same as that pixel stretched.
            bool repeats = _slots["fit"].Text == "repeat" && middleEnd - middleFirst > 1;
            double copyLength = repeats ? (middleEnd - middleFirst) * pixelLength : stop - start;
            slices[0] = new Slice(firstPixel, middleFirst, 0, start, start);
            slices[1] = new Slice(middleFirst, middleEnd, start, stop, copyLength);
            slices[2] = new Slice(middleEnd, endPixel, stop, length, length - stop);
        }

        /// <summary>One column or row of a nine-sliced image: its pixels, and its millimetres from the left or the top of the box.</summary>
        private readonly struct Slice
        {
            public Slice(double firstPixel, double endPixel, double start, double end, double copyLength)
            {
                FirstPixel = firstPixel;
                EndPixel = endPixel;
                Start = start;
                End = end;
                CopyLength = copyLength;
            }

            public double FirstPixel { get; }

            public double EndPixel { get; }

            public double Start { get; }

            public double End { get; }

            public double CopyLength { get; }
        }
    }
}
