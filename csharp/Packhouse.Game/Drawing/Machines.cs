using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Packhouse.Play;
using static Packhouse.Game.Conversions;

namespace Packhouse.Game
{
    /// <summary>The steps in which blocks are drawn, from back to front. Fighters come just before the last.</summary>
    internal enum Depth
    {
        Sunk,
        Ground,
        Standing,
        Over,
    }

    /// <summary>Draws the blocks that affect play, by their shape's style.</summary>
    /// <remarks>A hazard is dim while it is off, amber while it warns, and red while it is on.</remarks>
    internal sealed class Machines
    {
        private static readonly Paint Wood = new(0xa8703aff);

        private readonly Canvas _canvas;
        private readonly Ground _ground;

        public Machines(Canvas canvas, Ground ground)
        {
            _canvas = canvas;
            _ground = ground;
        }

        public static Depth DepthOf(MapBlock block) => block.Block.Slots("shape")["style"].Text switch
        {
            "door" or "saw" or "portal" or "rope" or "net" or "zipline" or "field" or "wind" or "magnet" => Depth.Sunk,
            "ground" or "platform" => Depth.Ground,
            "water" or "acid" or "lava" or "kill" or "fire" or "laser" or "ball" or "boulder" or "crusher" => Depth.Over,
            _ => Depth.Standing,
        };

        /// <summary>Draws a block. One that has a texture, or whose colour is wholly transparent, gets only what holds it.</summary>
        public void Draw(MapBlock block, bool hasTexture, float seconds)
        {
            if (block.IsPresent)
            {
                DrawMount(block);
                if (!hasTexture && !block.Block.Slots("shape")["colour"].ColourOr(Paint.White).IsInvisible)
                {
                    DrawStyle(block, seconds);
                }
            }
            else if (block.Block.Has("body"))
            {
                DrawOutline(block, Paint.White.Fade(0.3f));
            }
        }

        /// <summary>Draws the sign over a block that is about to turn on, rise or break.</summary>
        public void DrawWarning(MapBlock block, float seconds)
        {
            using (_canvas.Place(new Vector2(block.Bounds.Middle.X, block.Bounds.Y1 + 600), scale: 1.1f + 0.15f * Wave(seconds * 2.5f)))
            {
                Vector2[] triangle = { new(-300, -220), new(300, -220), new(0, 300) };
                _canvas.Lines(triangle, 55, Paint.Ink, closed: true);
                _canvas.Fill(triangle, Paint.Amber);
                _canvas.Text("!", new Vector2(0, -20), 400, Paint.Ink, outline: Paint.Ink.Fade(0.15f));
            }
        }

        private static Paint StateColour(MapBlock block)
        {
            if (block.IsWarning)
            {
                return Paint.Amber;
            }

            return block.IsOn ? Paint.Red : Paint.Iron;
        }

        /// <summary>Cuts a range into equal pieces of about a length, and returns the middle of each.</summary>
        private static IEnumerable<float> Spaced(float start, float end, float about)
        {
            int count = Math.Clamp((int)MathF.Round((end - start) / about), 1, 100);
            return Enumerable.Range(0, count).Select(index => start + (end - start) * (index + 0.5f) / count);
        }

        private void DrawStyle(MapBlock block, float seconds)
        {
            Value shape = block.Block.Slots("shape");
            Value colour = shape["colour"];
            Box box = block.Bounds;
            Vector2 middle = box.Middle.ToVector();
            float radius = box.Width / 2f;
            switch (shape["style"].Text)
            {
                case "water":
                    DrawLiquid(block, colour.ColourOr(new Paint(0x2f9be8ff)).Fade(0.6f), seconds);
                    break;
                case "acid":
                    DrawLiquid(block, colour.ColourOr(new Paint(0x7fd02aff)), seconds);
                    break;
                case "lava":
                    DrawLiquid(block, colour.ColourOr(new Paint(0xff5a14ff)), seconds);
                    break;
                case "kill":
                    FillOutline(block, colour.ColourOr(Paint.Red).Fade(block.IsOn ? 0.5f : 0.12f));
                    DrawOutline(block, StateColour(block));
                    break;
                case "fire":
                    DrawFire(block, colour.ColourOr(new Paint(0xff6a1fff)), seconds);
                    break;
                case "spikes":
                    DrawSpikes(block, colour.ColourOr(Paint.Steel));
                    break;
                case "laser":
                    DrawLaser(block, colour.ColourOr(Paint.Red));
                    break;
                case "saw" or "ball":
                    _canvas.Glow(middle, radius * 1.8f, StateColour(block).Fade(0.7f));
                    _canvas.Fill(Polygons.Star(middle, radius * 0.72f, radius, 12, block.IsOn ? -seconds : 0), colour.ColourOr(Paint.Steel));
                    _canvas.Disc(middle, radius * 0.5f, Paint.Iron);
                    _canvas.Disc(middle, radius * 0.22f, StateColour(block));
                    break;
                case "crusher" or "boulder":
                    FillOutline(block, colour.ColourOr(new Paint(0x7b8398ff)));
                    DrawOutline(block, StateColour(block));
                    _canvas.Disc(middle, 140, StateColour(block));
                    break;
                case "field" or "wind" or "magnet":
                    DrawField(block, colour.ColourOr(new Paint(0xc9b8ffff)), seconds);
                    break;
                case "ladder" or "net" or "rope":
                    DrawLadder(box, shape["style"].Text == "rope", colour.ColourOr(Wood));
                    break;
                case "zipline":
                    _canvas.Line(shape["start"].Point.ToVector(), shape["end"].Point.ToVector(), 22, colour.ColourOr(Paint.Iron));
                    _canvas.Disc(shape["start"].Point.ToVector(), 150, Paint.Amber);
                    break;
                case "belt":
                    DrawBelt(block, seconds);
                    break;
                case "bumper":
                    _canvas.RoundedBox(box.X0, box.Y0, box.X1, box.Y1, 120, colour.ColourOr(new Paint(0xff5fb0ff)));
                    DrawArrow(new Vector2(middle.X, box.Y1 + 200 + 600 * (seconds % 1)), 0.25f, new Paint(0xff5fb0ff).Fade(1 - seconds % 1));
                    break;
                case "portal":
                    Paint portal = colour.ColourOr(new Paint(0x9a5cffff)).Fade(block.IsOn ? 1 : 0.3f);
                    _canvas.Glow(middle, box.Height * (0.85f + 0.05f * Wave(seconds)), portal);
                    _canvas.RoundedBox(box.X0, box.Y0, box.X1, box.Y1, radius, portal.Lighten(0.5f));
                    _canvas.RoundedBox(box.X0 + 70, box.Y0 + 70, box.X1 - 70, box.Y1 - 70, radius, portal.Darken(0.6f));
                    break;
                case "spawner":
                    _canvas.Box(box.X0, box.Y0, box.X1, box.Y0 + 120, Paint.Iron);
                    if (block.Item is not null)
                    {
                        _canvas.Fill(Polygons.Star(new Vector2(middle.X, box.Y0 + 600), 110, 250, 5, seconds / 4), Paint.Amber);
                    }

                    break;
                case "plate" or "switch":
                    DrawSensor(block, shape["style"].Text == "switch");
                    break;
                case "crate" or "barrel" or "rock":
                    FillOutline(block, colour.ColourOr(Wood));
                    DrawOutline(block, colour.ColourOr(Wood).Darken(0.4f));
                    break;
                case "door":
                    _ground.Draw(_canvas, block);
                    DrawOutline(block, Paint.Steel);
                    _canvas.Disc(middle, 110, block.IsOn ? Paint.Green : Paint.Red);
                    break;
                case "zone":
                    // Players do not see zones.
                    break;
                default:
                    _ground.Draw(_canvas, block);
                    break;
            }
        }

        /// <summary>Draws what holds a moving block: a piston, a chain or a wheel's rim.</summary>
        private void DrawMount(MapBlock block)
        {
            Value shape = block.Block.Slots("shape");
            Vector2 pivot = block.Pivot.ToVector();
            if (block.Block.Has("swing"))
            {
                _canvas.Line(pivot, block.Bounds.Middle.ToVector(), 40, Paint.Iron);
                _canvas.Disc(pivot, 150, Paint.Iron);
            }

            if (shape["style"].Text == "crusher")
            {
                _canvas.Line(pivot + new Vector2(0, block.Bounds.Height / 2), block.Bounds.Middle.ToVector(), 120, Paint.Iron);
            }

            if (block.Block.Has("tilt"))
            {
                _canvas.Fill(new[] { pivot, pivot + new Vector2(-450, -800), pivot + new Vector2(450, -800) }, Paint.Iron);
            }

            if (shape["rim"].Flag)
            {
                float radius = block.Outlines[0].Max(corner => Vector2.Distance(corner.ToVector(), pivot));
                _canvas.Lines(Polygons.Arc(pivot, radius * 0.95f, 0, 1, 40), radius / 30, Wood.Darken(0.2f));
            }
        }

        private void FillOutline(MapBlock block, Paint colour)
        {
            foreach (IReadOnlyList<Point> outline in block.Outlines)
            {
                _canvas.Fill(outline.ToVectors(), colour, colour.Darken(0.25f));
            }
        }

        private void DrawOutline(MapBlock block, Paint colour)
        {
            foreach (IReadOnlyList<Point> outline in block.Outlines)
            {
                _canvas.Lines(outline.ToVectors(), 25, colour, closed: true);
            }
        }

        private void DrawArrow(Vector2 at, float angle, Paint colour)
        {
            using (_canvas.Place(at, angle))
            {
                _canvas.Lines(new Vector2[] { new(-50, 100), new(50, 0), new(-50, -100) }, 25, colour);
            }
        }

        private void DrawLiquid(MapBlock block, Paint colour, float seconds)
        {
            Box box = block.Bounds;
            float waveHeight = block.IsWarning ? 130 : 45;
            IEnumerable<float> xs = Spaced(box.X0, box.X1, 300).Prepend(box.X0).Append(box.X1);
            Vector2[] surface = xs.Select(x => new Vector2(x, box.Y1 + waveHeight * Wave(x / 2600 - seconds * 0.4f))).ToArray();
            if (block.Block.Has("hazard"))
            {
                _canvas.Box(box.X0, box.Y1 - waveHeight, box.X1, box.Y1 + 1300, colour.Fade(0), colour.Fade(0.4f));
            }

            Vector2[] bed = { new(box.X1, box.Y0), new(box.X0, box.Y0) };
            _canvas.Fill(surface.Concat(bed), colour.Lighten(0.1f), colour.Darken(0.4f));
            _canvas.Lines(surface, 35, block.IsWarning ? Paint.Amber : colour.Fade(2).Lighten(0.55f));
        }

        private void DrawFire(MapBlock block, Paint colour, float seconds)
        {
            Box box = block.Bounds;
            foreach (float x in Spaced(box.X0, box.X1, 350))
            {
                float height = block.IsOn ? box.Height * (0.9f + 0.15f * Wave(2 * seconds + Scatter((int)x, 0))) : 200;
                _canvas.Fill(new Vector2[] { new(x - 220, box.Y0), new(x + 220, box.Y0), new(x, box.Y0 + height) }, colour, Paint.Amber.Lighten(0.4f));
            }

            _canvas.Box(box.X0, box.Y0, box.X1, box.Y0 + 90, StateColour(block));
        }

        /// <summary>Draws spikes that point away from the floor, wall or ceiling that they are fixed to.</summary>
        private void DrawSpikes(MapBlock block, Paint colour)
        {
            Box box = block.Bounds;
            Vector2 middle = box.Middle.ToVector();
            bool isOnWall = box.Height > box.Width;
            float row = Math.Max(box.Width, box.Height) / 2f;
            float foot = -Math.Min(box.Width, box.Height) / 2f;
            float angle = isOnWall ? 0.25f : 0;
            if (_ground.IsAt(middle + Polygons.Polar(50 - foot, angle + 0.25f)))
            {
                angle += 0.5f;
            }

            float tip = block.IsOn ? -foot : foot * (block.IsWarning ? 0 : 0.35f);
            using (_canvas.Place(middle, angle))
            {
                foreach (float x in Spaced(-row, row, 330))
                {
                    _canvas.Fill(new Vector2[] { new(x - 150, foot), new(x + 150, foot), new(x, tip) }, colour.Lighten(0.5f), colour.Darken(0.3f));
                }

                _canvas.Box(-row, foot, row, foot + 70, StateColour(block));
            }
        }

        private void DrawLaser(MapBlock block, Paint colour)
        {
            // The beam's outline is a thin four-sided bar, which may have turned. Its ends are the middles of the short sides.
            Vector2[] corners = block.Outlines[0].ToVectors();
            int first = Vector2.Distance(corners[0], corners[1]) < Vector2.Distance(corners[1], corners[2]) ? 0 : 1;
            Vector2 start = (corners[first] + corners[first + 1]) / 2;
            Vector2 end = (corners[(first + 2) % corners.Length] + corners[(first + 3) % corners.Length]) / 2;
            float radius = block.Block.Slots("shape")["thickness"].Number / 2f;
            if (block.IsOn)
            {
                _canvas.Line(start, end, radius + 160, colour.Fade(0.25f));
                _canvas.Line(start, end, radius + 30, colour);
                _canvas.Line(start, end, radius / 2, colour.Lighten(0.85f));
            }
            else
            {
                _canvas.Line(start, end, block.IsWarning ? 30 : 14, block.IsWarning ? Paint.Amber : colour.Fade(0.5f));
            }

            foreach (Vector2 emitter in new[] { start, end })
            {
                _canvas.Disc(emitter, radius + 150, Paint.Iron);
                _canvas.Disc(emitter, radius + 50, block.IsWarning ? Paint.Amber : colour);
            }
        }

        private void DrawField(MapBlock block, Paint colour, float seconds)
        {
            Box box = block.Bounds;
            FillOutline(block, colour.Fade(block.IsOn ? 0.25f : 0.06f));
            DrawOutline(block, colour.Darken(0.3f).Fade(block.IsOn ? 0.5f : 0));
            Value force = block.Block.Slots("force");
            var push = new Vector2(force["pushX"].Number, force["pushY"].Number + (Units.PlainOne - force["gravity"].Number) / 5f);
            for (int streak = 0; block.IsOn && streak < 24; streak++)
            {
                var start = new Vector2(box.X0 + box.Width * Scatter(streak, 1), box.Y0 + box.Height * Scatter(streak, 2));
                Vector2 velocity = push + force["pull"].Number * (box.Middle.ToVector() - start) / (box.Width / 2f);
                float age = (2 * seconds + Scatter(streak, 3)) % 1;
                _canvas.Line(start + velocity * age * 0.15f, start + velocity * (age * 0.15f - 0.08f), 22, colour.Fade(Wave(age / 2)));
            }
        }

        private void DrawLadder(Box box, bool isRope, Paint colour)
        {
            float halfWidth = isRope ? 70 : box.Width / 2f;
            foreach (float y in Spaced(box.Y0, box.Y1, 380))
            {
                _canvas.Line(new Vector2(box.Middle.X - halfWidth, y), new Vector2(box.Middle.X + halfWidth, y), 30, colour.Lighten(0.15f));
            }

            foreach (float x in isRope ? new float[] { box.Middle.X } : new float[] { box.X0, box.X1 })
            {
                _canvas.Line(new Vector2(x, box.Y0), new Vector2(x, box.Y1), 40, colour);
            }
        }

        private void DrawBelt(MapBlock block, float seconds)
        {
            const float Spacing = 600;
            Box box = block.Bounds;
            _canvas.RoundedBox(box.X0, box.Y0, box.X1, box.Y1, 200, Paint.Iron);
            for (float x = box.X0 + block.BeltSpeed * seconds % Spacing; x < box.X1 - 150; x += Spacing)
            {
                if (x > box.X0 + 150)
                {
                    DrawArrow(new Vector2(x, box.Middle.Y), block.BeltSpeed < 0 ? 0.5f : 0, Paint.Amber);
                }
            }
        }

        private void DrawSensor(MapBlock block, bool isLever)
        {
            Box box = block.Bounds;
            bool isPressed = block.Signal("sensor", "on") != 0;
            Paint colour = isPressed ? Paint.Green : Paint.Amber;
            if (!isLever)
            {
                _canvas.RoundedBox(box.X0, box.Y0, box.X1, box.Y0 + (isPressed ? 60 : 150), 50, colour);
                return;
            }

            var hinge = new Vector2(box.Middle.X, box.Y0);
            Vector2 knob = hinge + Polygons.Polar(box.Height * 0.85f, isPressed ? 0.18f : 0.32f);
            _canvas.Glow(knob, 500, colour.Fade(0.6f));
            _canvas.Line(hinge, knob, 35, Paint.Steel);
            _canvas.Disc(knob, 120, colour);
            _canvas.Fill(Polygons.Arc(hinge, box.Width / 2f, 0, 0.5f, 8), Paint.Iron);
        }
    }
}
