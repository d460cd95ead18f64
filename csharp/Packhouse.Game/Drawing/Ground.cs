using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>Draws solid ground in the map's own colours, with a trim where a fighter can stand.</summary>
    internal sealed class Ground
    {
        private const float TrimDepth = 120;
        private const float TrimPieceLength = 250;

        // What each material mixes into the map's ground colour, and its trim. Stone keeps the map's colours.
        private static readonly Dictionary<string, (Paint Tint, Paint Trim)> Materials = new()
        {
            ["metal"] = (new Paint(0x66758fff), new Paint(0xc9d6eaff)),
            ["wood"] = (new Paint(0x8a5127ff), new Paint(0xdda463ff)),
            ["grass"] = (new Paint(0x5e3d24ff), new Paint(0x7ed147ff)),
            ["sand"] = (new Paint(0xb5803fff), new Paint(0xf7d890ff)),
            ["ice"] = (new Paint(0x4aa0e0ff), new Paint(0xeefaffff)),
            ["glass"] = (new Paint(0x7fd8e0ff), new Paint(0xe0ffffff)),
        };

        private readonly Match _match;
        private readonly Sky _sky;
        private readonly MapBlock[] _fixedGround;
        private readonly Dictionary<MapBlock, List<(Vector2, Vector2)>> _fixedTrims;

        public Ground(Match match, Sky sky)
        {
            _match = match;
            _sky = sky;
            _fixedGround = match.MapBlocks.Where(IsFixedGround).ToArray();
            _fixedTrims = _fixedGround.ToDictionary(block => block, block => FindTops(block).SelectMany(FindOpenPieces).ToList());
        }

        /// <summary>Returns whether there is fixed ground at a point.</summary>
        public bool IsAt(Vector2 point)
        {
            var spot = new Box((long)point.X - 1, (long)point.Y - 1, (long)point.X + 1, (long)point.Y + 1);
            return _fixedGround.Any(block => block.Overlaps(spot));
        }

        public void Draw(Canvas canvas, MapBlock block)
        {
            Value shape = block.Block.Slots("shape");
            (Paint tint, Paint trim) = Materials.GetValueOrDefault(shape["material"].Text, (_sky.Ground, _sky.Trim));
            Paint colour = shape["colour"].ColourOr(_sky.Ground.Mix(tint, 0.45f));
            if (block.IsWarning)
            {
                trim = Paint.Amber;
                colour = colour.Mix(Paint.Amber, 0.3f);
            }

            foreach (IReadOnlyList<Point> outline in block.Outlines.Concat(block.Ledges))
            {
                canvas.Fill(outline.ToVectors(), Shade(colour, outline.Max(point => point.Y)), Shade(colour, outline.Min(point => point.Y)));
            }

            var down = new Vector2(0, -Math.Min(TrimDepth, block.Bounds.Height / 2));
            foreach ((Vector2 start, Vector2 end) in _fixedTrims.GetValueOrDefault(block) ?? FindTops(block))
            {
                canvas.Fill(new[] { start, end, end + down, start + down }, trim);
            }
        }

        private static bool IsFixedGround(MapBlock block) =>
            block.Block.Slots("shape")["style"].Text == "ground" && !block.Block.Has("power") && !block.Block.Has("break") && block.Block.Has("body");

        /// <summary>Returns the edges of a block that face upwards.</summary>
        private static IEnumerable<(Vector2, Vector2)> FindTops(MapBlock block)
        {
            foreach (IReadOnlyList<Point> outline in block.Outlines.Concat(block.Ledges))
            {
                Vector2[] points = outline.ToVectors();
                int winding = Math.Sign(Polygons.DoubleArea(points));
                for (int index = 0; index < points.Length; index++)
                {
                    Vector2 next = points[(index + 1) % points.Length];
                    if (winding * (points[index].X - next.X) > 0)
                    {
                        yield return (points[index], next);
                    }
                }
            }
        }

        /// <summary>Cuts an edge into short pieces, and returns those on which no other ground lies.</summary>
        private IEnumerable<(Vector2, Vector2)> FindOpenPieces((Vector2 Start, Vector2 End) edge)
        {
            float count = MathF.Ceiling(Vector2.Distance(edge.Start, edge.End) / TrimPieceLength);
            for (int piece = 0; piece < count; piece++)
            {
                Vector2 start = edge.Start + (edge.End - edge.Start) * piece / count;
                Vector2 end = edge.Start + (edge.End - edge.Start) * (piece + 1) / count;
                if (!IsAt((start + end) / 2 + new Vector2(0, 20)))
                {
                    yield return (start, end);
                }
            }
        }

        /// <summary>Makes a colour darker the lower it is in the frame, so that solids which touch look like one mass.</summary>
        private Paint Shade(Paint colour, long y) => colour.Darken(0.8f * (_match.Frame.Y1 - y) / _match.Frame.Height - 0.4f);
    }
}
