using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Turns the slots of a <c>shape</c> behaviour into outlines.</summary>
    internal static class ShapeReader
    {
        private const int DiscSides = 12;

        /// <summary>Returns the shape that the slots describe. Which of them have values says what form it takes.</summary>
        public static Shape Read(Value slots)
        {
            Point at = slots["at"].Point;
            if (Has("x0", "y0", "x1", "y1"))
            {
                return CrossedBeams(ReadBox(slots), slots["slope"].Text, Number("beams"));
            }

            if (Has("at", "rows", "tile"))
            {
                return Grid(at, slots["rows"].Items.Select(row => row.Text), Number("tile"));
            }

            if (Has("at", "radius"))
            {
                return new Shape(Disc(at, Number("radius"), DiscSides));
            }

            if (Has("at", "width", "height"))
            {
                return new Shape(Upright(at, Number("width"), Number("height")));
            }

            if (Has("x", "y0", "y1", "width"))
            {
                return new Shape(Upright(new Point(Number("x"), Number("y0")), Number("width"), Number("y1") - Number("y0")));
            }

            if (Has("start", "end"))
            {
                return new Shape(Bar(slots["start"].Point, slots["end"].Point, Number("thickness")));
            }

            if (Has("line"))
            {
                Point[] line = ReadPoints(slots["line"]);
                return new Shape(line.Zip(line.Skip(1), (a, b) => Strip(a, b, Number("thickness"))).ToArray());
            }

            return slots["outline"].Count > 0 ? new Shape(ReadPoints(slots["outline"])) : new Shape();

            bool Has(params string[] names) => names.All(name => !slots[name].IsNone);

            long Number(string name) => slots[name].Number;
        }

        public static Box ReadBox(Value slots) => new(slots["x0"].Number, slots["y0"].Number, slots["x1"].Number, slots["y1"].Number);

        public static Point[] ReadPoints(Value list) => list.Items.Select(point => point.Point).ToArray();

        /// <summary>Returns the regular polygon that stands for a circle.</summary>
        public static Point[] Disc(Point middle, long radius, int sides) =>
            Enumerable.Range(0, sides).Select(side => middle + Trig.Rotate(radius, 0, Units.Turn * side / sides)).ToArray();

        /// <summary>Returns a box, with copies of it turned evenly about its middle to make up the number of beams.</summary>
        private static Shape CrossedBeams(Box box, string slope, long beams)
        {
            var outlines = new List<Point[]> { BoxOrRamp(box, slope) };
            for (int beam = 1; beam < beams; beam++)
            {
                var pose = new BlockPose(angle: Trig.HalfTurn * beam / beams);
                outlines.Add(outlines[0].Select(corner => pose.Place(corner, box.Middle)).ToArray());
            }

            return new Shape(outlines.ToArray());
        }

        private static Point[] BoxOrRamp(Box box, string slope)
        {
            Point[] corners = box.ToOutline();
            return slope switch
            {
                "rising" => new[] { corners[0], corners[1], corners[2] },
                "falling" => new[] { corners[0], corners[1], corners[3] },
                _ => corners,
            };
        }

        /// <summary>Returns a box that stands on a point, which is the middle of its bottom edge.</summary>
        private static Point[] Upright(Point foot, long width, long height)
        {
            long left = foot.X - Fixed.FloorDiv(width, 2);
            return new Box(left, foot.Y, left + width, foot.Y + height).ToOutline();
        }

        /// <summary>Returns a rectangle that runs along a segment, at any angle.</summary>
        private static Point[] Bar(Point start, Point end, long thickness)
        {
            long length = Point.Distance(start, end);
            if (length == 0)
            {
                return Box.At(start).Grown(Fixed.FloorDiv(thickness, 2)).ToOutline();
            }

            var toSide = new Point(
                Fixed.FloorDiv((start.Y - end.Y) * thickness, 2 * length),
                Fixed.FloorDiv((end.X - start.X) * thickness, 2 * length));
            return new[] { start - toSide, end - toSide, end + toSide, start + toSide };
        }

        /// <summary>Returns the ground under one segment of a line. An upright segment gives a bar.</summary>
        private static Point[] Strip(Point a, Point b, long depth) =>
            a.X == b.X ? Bar(a, b, depth) : new[] { new Point(a.X, a.Y - depth), new Point(b.X, b.Y - depth), b, a };

        /// <summary>Returns the shape of a grid of tiles, from its bottom left corner and its rows of text, top row first.</summary>
        private static Shape Grid(Point corner, IEnumerable<string> rows, long tile)
        {
            var outlines = new List<Point[]>();
            var ledges = new List<Point[]>();
            foreach ((char character, Box run) in TileRuns(rows))
            {
                Box box = new Box(run.X0 * tile, run.Y0 * tile, run.X1 * tile, run.Y1 * tile).Moved(corner.X, corner.Y);
                if (character == '=')
                {
                    ledges.Add(new Box(box.X0, box.Y1 - Fixed.FloorDiv(tile, 3), box.X1, box.Y1).ToOutline());
                }
                else
                {
                    outlines.Add(BoxOrRamp(box, character switch { '/' => "rising", '\\' => "falling", _ => "flat" }));
                }
            }

            return new Shape(outlines.ToArray(), ledges.ToArray());
        }

        /// <summary>Returns each run of like tiles, with its columns and rows. Solid runs exactly one above another become one.</summary>
        private static IEnumerable<(char Character, Box Run)> TileRuns(IEnumerable<string> rows)
        {
            var solidsBelow = new List<Box>();
            int level = 0;

            // The empty row at the top ends every solid run.
            foreach (string row in rows.Reverse().Append(""))
            {
                var solids = new List<Box>();
                var others = new List<(char, Box)>();
                foreach ((char character, int left, int right) in RunsOf(row))
                {
                    if (character != '#')
                    {
                        others.Add((character, new Box(left, level, right, level + 1)));
                        continue;
                    }

                    int below = solidsBelow.FindIndex(solid => solid.X0 == left && solid.X1 == right);
                    solids.Add(new Box(left, below < 0 ? level : solidsBelow[below].Y0, right, level + 1));
                    if (below >= 0)
                    {
                        solidsBelow.RemoveAt(below);
                    }
                }

                foreach ((char, Box) run in solidsBelow.Select(solid => ('#', solid)).Concat(others))
                {
                    yield return run;
                }

                solidsBelow = solids;
                level++;
            }
        }

        /// <summary>Returns the columns of each run of solids or of ledges in a row, and of each ramp.</summary>
        private static IEnumerable<(char Character, int Left, int Right)> RunsOf(string row)
        {
            // A character outside the basic plane is two units of a string, and one column.
            char[] tiles = row.Where(unit => !char.IsLowSurrogate(unit)).ToArray();
            for (int left = 0, right = 1; left < tiles.Length; left = right++)
            {
                char character = tiles[left];
                while (character is '#' or '=' && right < tiles.Length && tiles[right] == character)
                {
                    right++;
                }

                if (character is '#' or '=' or '/' or '\\')
                {
                    yield return (character, left, right);
                }
            }
        }
    }
}
