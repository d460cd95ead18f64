using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Packhouse.Game
{
    /// <summary>Draws flat shapes, images and text. It knows nothing of Packhouse: in your game, the engine does this.</summary>
    /// <remarks>The origin is the middle of the window, y is up, and angles are in turns. <see cref="Place"/> changes the coordinates.</remarks>
    internal sealed class Canvas
    {
        public const int Width = 1280;
        public const int Height = 720;

        // In ems. The baseline is this far below the middle of its line.
        private const float LineHeight = 1.2f;
        private const float Baseline = 0.35f;

        private static readonly float[] GlowOpacities = { 1, 0.65f, 0.28f, 0.08f, 0 };
        private static readonly Vector2[] BoxCorners = { new(0, 0), new(1, 0), new(1, 1), new(0, 0), new(1, 1), new(0, 1) };

        private readonly IntPtr _renderer;
        private readonly Lettering _lettering;
        private Sdl.Vertex[] _vertices = new Sdl.Vertex[1024];
        private int _vertexCount;
        private Matrix3x2 _toPixels = new(1, 0, 0, -1, Width / 2, Height / 2);
        private float _opacity = 1;

        public Canvas(IntPtr renderer, Lettering lettering)
        {
            _renderer = renderer;
            _lettering = lettering;
        }

        /// <summary>The saturation of all that is drawn from now on: 0 is grey, and 1 changes nothing.</summary>
        public float Saturation { get; set; } = 1;

        /// <summary>-1 while the canvas is mirrored, and otherwise 1.</summary>
        public int Facing => _toPixels.GetDeterminant() > 0 ? -1 : 1;

        private float PixelsPerUnit => MathF.Sqrt(MathF.Abs(_toPixels.GetDeterminant()));

        /// <summary>Moves, turns, scales, mirrors and fades all that is drawn, until the result is disposed.</summary>
        public Placement Place(Vector2 at, float angle = 0, float scale = 1, int facing = 1, float opacity = 1)
        {
            var placement = new Placement(this);
            Matrix3x2 local = Matrix3x2.CreateScale(facing * scale, scale) * Matrix3x2.CreateRotation(angle * Polygons.RadiansPerTurn);
            _toPixels = local * Matrix3x2.CreateTranslation(at) * _toPixels;
            _opacity *= opacity;
            return placement;
        }

        /// <summary>Fills an outline with one colour, or with a gradient from <paramref name="colour"/> down to <paramref name="bottom"/>.</summary>
        public void Fill(IEnumerable<Vector2> outline, Paint colour, Paint? bottom = null)
        {
            var points = outline.ToList();
            if (points.Count < 3 || PixelsPerUnit == 0)
            {
                return;
            }

            if (Polygons.DoubleArea(points) < 0)
            {
                points.Reverse();
            }

            float top = points.Max(point => point.Y);
            float height = Math.Max(top - points.Min(point => point.Y), float.Epsilon);
            var colours = points.ConvertAll(point => colour.Blend(bottom ?? colour, (top - point.Y) / height));
            foreach (int index in Polygons.Triangulate(points))
            {
                Add(points[index], colours[index]);
            }

            AddSoftEdge(points, colours);
            Flush(IntPtr.Zero);
        }

        public void Box(float x0, float y0, float x1, float y1, Paint colour, Paint? bottom = null) =>
            Fill(new Vector2[] { new(x0, y0), new(x1, y0), new(x1, y1), new(x0, y1) }, colour, bottom);

        public void RoundedBox(float x0, float y0, float x1, float y1, float radius, Paint colour)
        {
            radius = Math.Min(radius, Math.Min(x1 - x0, y1 - y0) / 2);
            Vector2[] centres =
            {
                new(x1 - radius, y1 - radius), new(x0 + radius, y1 - radius), new(x0 + radius, y0 + radius), new(x1 - radius, y0 + radius),
            };
            Fill(centres.SelectMany((centre, quarter) => Polygons.Arc(centre, radius, quarter / 4f, (quarter + 1) / 4f, 4)), colour);
        }

        /// <summary>Covers the whole window. The canvas must not be placed.</summary>
        public void Cover(Paint colour, Paint? bottom = null) => Box(-Width / 2, -Height / 2, Width / 2, Height / 2, colour, bottom);

        public void Disc(Vector2 centre, float radius, Paint colour) =>
            Fill(Polygons.Arc(centre, radius, 0, 1, 2 * StepsInHalfTurn(radius)).Skip(1), colour);

        /// <summary>Draws a line with round ends.</summary>
        public void Line(Vector2 start, Vector2 end, float radius, Paint colour)
        {
            float angle = MathF.Atan2(end.Y - start.Y, end.X - start.X) / Polygons.RadiansPerTurn;
            int steps = StepsInHalfTurn(radius);
            Vector2[] startCap = Polygons.Arc(start, radius, angle + 0.25f, angle + 0.75f, steps);
            Vector2[] endCap = Polygons.Arc(end, radius, angle - 0.25f, angle + 0.25f, steps);
            Fill(startCap.Concat(endCap), colour);
        }

        public void Lines(IReadOnlyList<Vector2> points, float radius, Paint colour, bool closed = false)
        {
            for (int index = 1; index < points.Count; index++)
            {
                Line(points[index - 1], points[index], radius, colour);
            }

            if (closed && points.Count > 2)
            {
                Line(points[^1], points[0], radius, colour);
            }
        }

        /// <summary>Draws a disc of light that fades to nothing at its edge.</summary>
        public void Glow(Vector2 centre, float radius, Paint colour)
        {
            int rings = GlowOpacities.Length - 1;
            int steps = 2 * StepsInHalfTurn(radius / 2);
            for (int ring = 0; ring < rings; ring++)
            {
                Vector2[] inner = Polygons.Arc(centre, radius * ring / rings, 0, 1, steps);
                Vector2[] outer = Polygons.Arc(centre, radius * (ring + 1) / rings, 0, 1, steps);
                Paint innerColour = colour.Fade(GlowOpacities[ring]);
                Paint outerColour = colour.Fade(GlowOpacities[ring + 1]);
                for (int step = 0; step < steps; step++)
                {
                    AddQuad(inner[step], inner[step + 1], outer[step + 1], outer[step], innerColour, outerColour);
                }
            }

            Flush(IntPtr.Zero);
        }

        /// <summary>Draws triangles, from three corners each. A corner has its place in the picture, from (0, 0) at the top left to (1, 1).</summary>
        public void Triangles(IEnumerable<(Vector2 At, Vector2 InPicture)> corners, Paint colour, Picture? picture, bool isPixelated)
        {
            foreach ((Vector2 at, Vector2 inPicture) in corners)
            {
                Add(at, colour, inPicture);
            }

            Flush(picture?.TextureFor(_renderer, isPixelated) ?? IntPtr.Zero);
        }

        /// <summary>Draws a whole picture about the origin.</summary>
        public void Image(Picture picture, Vector2 size)
        {
            AddBox(new Vector2(-size.X, size.Y) / 2, size, Paint.White);
            Flush(picture.TextureFor(_renderer, isPixelated: false));
        }

        /// <summary>Returns the width and the height of a text. With no font, it is in the game's own.</summary>
        public Vector2 Measure(string text, float size, Font? font = null)
        {
            string[] lines = text.Split('\n');
            return size * new Vector2(lines.Max(line => _lettering.LayOut(line, font).Sum(run => run.Width)), lines.Length * LineHeight);
        }

        /// <summary>Draws lines of text about a point. <paramref name="align"/> is 0 to start there, 0.5 to centre, and 1 to end there.</summary>
        public void Text(string text, Vector2 at, float size, Paint colour, float align = 0.5f, Paint? outline = null, Font? font = null)
        {
            const int OutlineCopies = 12;
            for (int copy = 0; outline is { IsInvisible: false } && copy < OutlineCopies; copy++)
            {
                Text(text, at + Polygons.Polar(size * 0.07f, (float)copy / OutlineCopies), size, outline.Value, align, font: font);
            }

            string[] lines = text.Split('\n');
            for (int row = 0; row < lines.Length; row++)
            {
                (TextRun Run, float Width)[] runs = _lettering.LayOut(lines[row], font);
                var pen = new Vector2(-align * runs.Sum(run => run.Width), ((lines.Length - 1) / 2f - row) * LineHeight - Baseline);
                foreach ((TextRun run, float width) in runs)
                {
                    DrawRun(run, width, at + size * pen, size, colour);
                    pen.X += width;
                }
            }
        }

        /// <summary>Draws a run of text from the left end of its baseline. Its width is in ems.</summary>
        private void DrawRun(TextRun run, float width, Vector2 start, float size, Paint colour)
        {
            (IntPtr texture, float height) = _lettering.Render(run, width, size * PixelsPerUnit);
            if (texture != IntPtr.Zero)
            {
                AddBox(start + new Vector2(0, size * run.Font.Ascent), size * new Vector2(width, height), colour);
                Flush(texture);
            }
        }

        /// <summary>Adds a box that a whole texture is stretched over.</summary>
        private void AddBox(Vector2 topLeft, Vector2 size, Paint colour)
        {
            foreach (Vector2 corner in BoxCorners)
            {
                Add(topLeft + corner * new Vector2(size.X, -size.Y), colour, corner);
            }
        }

        /// <summary>Surrounds an anticlockwise outline with a pixel that fades out, because SDL does not smooth edges.</summary>
        private void AddSoftEdge(List<Vector2> points, List<Paint> colours)
        {
            float pixel = 1 / PixelsPerUnit;
            for (int index = 0; index < points.Count; index++)
            {
                Vector2 start = points[index];
                Vector2 end = points[(index + 1) % points.Count];
                Vector2 along = end - start;
                if (along.X != 0 && along.Y != 0)
                {
                    Vector2 outwards = pixel * Vector2.Normalize(new Vector2(along.Y, -along.X));
                    AddQuad(start, end, end + outwards, start + outwards, colours[index], colours[index].Fade(0));
                }
            }
        }

        /// <summary>Adds a four-sided shape whose first two corners have one colour, and whose last two have another.</summary>
        private void AddQuad(Vector2 a, Vector2 b, Vector2 c, Vector2 d, Paint first, Paint last)
        {
            Add(a, first);
            Add(b, first);
            Add(c, last);
            Add(a, first);
            Add(c, last);
            Add(d, last);
        }

        private void Add(Vector2 point, Paint colour, Vector2 texturePosition = default)
        {
            if (_vertexCount == _vertices.Length)
            {
                Array.Resize(ref _vertices, 2 * _vertexCount);
            }

            _vertices[_vertexCount++] = new Sdl.Vertex
            {
                Position = Vector2.Transform(point, _toPixels),
                Colour = colour.Saturate(Saturation).Fade(_opacity),
                TexturePosition = texturePosition,
            };
        }

        private void Flush(IntPtr texture)
        {
            _ = Sdl.SDL_RenderGeometry(_renderer, texture, _vertices, _vertexCount, IntPtr.Zero, 0);
            _vertexCount = 0;
        }

        /// <summary>Returns how many straight pieces make half a circle look round.</summary>
        private int StepsInHalfTurn(float radius) => Math.Clamp((int)(2 * MathF.Sqrt(radius * PixelsPerUnit)), 2, 32);

        /// <summary>Puts back the canvas's coordinates and opacity when it is disposed.</summary>
        public readonly struct Placement : IDisposable
        {
            private readonly Canvas _canvas;
            private readonly Matrix3x2 _toPixels;
            private readonly float _opacity;

            public Placement(Canvas canvas)
            {
                _canvas = canvas;
                _toPixels = canvas._toPixels;
                _opacity = canvas._opacity;
            }

            public void Dispose()
            {
                _canvas._toPixels = _toPixels;
                _canvas._opacity = _opacity;
            }
        }
    }
}
