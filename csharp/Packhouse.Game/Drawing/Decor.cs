using System.Linq;
using System.Numerics;
using Packhouse.Play;
using static Packhouse.Game.Conversions;

namespace Packhouse.Game
{
    /// <summary>Draws a map's art, ornaments and weather. It goes by behaviour, so it also draws block types that are added later.</summary>
    internal sealed class Decor
    {
        private static readonly Paint Bark = new(0x4d3526ff);
        private static readonly Paint Leaf = new(0x4c9a4aff);
        private static readonly Paint Stone = new(0xa9a398ff);

        private readonly Content _map;
        private readonly Captions _captions;

        public Decor(Content map, Captions captions)
        {
            _map = map;
            _captions = captions;
        }

        /// <summary>Draws a piece of art, in millimetres. <paramref name="view"/> is what the camera sees.</summary>
        public void Draw(Canvas canvas, ArtPiece piece, Box view, float seconds)
        {
            Value slots = piece.Slots;
            using (canvas.Place(piece.Offset.ToVector(), piece.Angle.ToTurns(), opacity: piece.Opacity.ToShare()))
            {
                switch (piece.Behaviour)
                {
                    case "panel":
                        canvas.Fill(slots["points"].ToVectors(), slots["colour"].Colour, slots["bottomColour"].ColourOr(slots["colour"].Colour));
                        break;
                    case "lamplight":
                        canvas.Glow(slots["at"].Point.ToVector(), slots["radius"].Number, slots["colour"].Colour);
                        break;
                    case "sign":
                        DrawSign(canvas, slots);
                        break;
                    case "weather":
                        DrawWeather(canvas, slots, view, seconds);
                        break;
                    case "ornaments":
                        DrawOrnaments(canvas, slots, seconds);
                        break;
                    default:
                        var corners = piece.Triangles.Select(corner => (new Vector2(corner.X, corner.Y), new Vector2(corner.U, corner.V)));
                        canvas.Triangles(corners, piece.Colour, _map.FindPicture(piece.Image), piece.IsPixelated);
                        break;
                }
            }
        }

        private void DrawSign(Canvas canvas, Value sign)
        {
            (string text, Font? font) = _captions.Translate(sign["text"].Text, sign["font"].Text);
            using (canvas.Place(sign["at"].Point.ToVector(), sign["angle"].Number.ToTurns()))
            {
                canvas.Text(text, Vector2.Zero, sign["size"].Number, sign["colour"].Colour, outline: sign["outline"].ColourOr(default), font: font);
            }
        }

        private static void DrawOrnaments(Canvas canvas, Value ornaments, float seconds)
        {
            foreach (Vector2 point in ornaments["points"].ToVectors())
            {
                float variety = ornaments["variety"].Number.ToShare() * (2 * Scatter((int)point.X, 0) - 1);
                using (canvas.Place(point, scale: ornaments["scale"].Number.ToShare() * (1 + variety)))
                {
                    DrawOrnament(canvas, ornaments["kind"].Text, ornaments["colour"], seconds + point.X / Units.Metre);
                }
            }
        }

        private static void DrawOrnament(Canvas canvas, string kind, Value colour, float seconds)
        {
            Paint leaf = colour.ColourOr(Leaf);
            float sway = 40 * Wave(seconds / 3);
            switch (kind)
            {
                case "tree":
                    canvas.Box(-120, 0, 120, 2200, Bark);
                    canvas.Line(new Vector2(sway - 620, 2250), new Vector2(sway + 620, 2300), 600, leaf.Darken(0.16f));
                    canvas.Disc(new Vector2(sway, 2720), 780, leaf);
                    break;
                case "pine":
                    canvas.Box(-110, 0, 110, 700, Bark);
                    canvas.Fill(new Vector2[] { new(-950, 550), new(950, 550), new(sway, 3700) }, leaf.Darken(0.1f), leaf.Darken(0.35f));
                    break;
                case "bush":
                    canvas.Fill(Polygons.Arc(new Vector2(450, 0), 500, 0, 0.5f, 10), leaf.Darken(0.16f));
                    canvas.Fill(Polygons.Arc(new Vector2(-150, 0), 720, 0, 0.5f, 10), leaf);
                    break;
                case "grass":
                    for (int blade = -2; blade <= 2; blade++)
                    {
                        var tip = new Vector2(blade * 140 + sway, 200 + 200 * Scatter(blade, 1));
                        canvas.Line(new Vector2(blade * 70, 0), tip, 20, leaf.Lighten(0.15f));
                    }

                    break;
                case "torch" or "lamp":
                    Paint flame = colour.ColourOr(new Paint(0xffc060ff));
                    var top = new Vector2(0, kind == "lamp" ? 2400 : 1450);
                    canvas.Glow(top, 1400 + sway, flame.Fade(0.45f));
                    canvas.Box(-40, 0, 40, top.Y, Paint.Iron);
                    canvas.Line(top, top + new Vector2(sway / 2, 140), 120, flame.Lighten(0.3f));
                    break;
                case "crystal":
                    Paint crystal = colour.ColourOr(new Paint(0x55d6f0ff));
                    canvas.Glow(new Vector2(0, 500), 1300, crystal.Fade(0.4f));
                    Vector2[] shard = { new(-130, 0), new(130, 0), new(270, 850), new(40, 1250), new(-220, 900) };
                    canvas.Fill(shard, crystal.Lighten(0.4f), crystal);
                    break;
                case "pillar":
                    canvas.Box(-280, 0, 280, 3000, colour.ColourOr(Stone));
                    canvas.Box(-400, 2800, 400, 3050, colour.ColourOr(Stone).Lighten(0.15f));
                    break;
                case "fence":
                    Paint wood = colour.ColourOr(new Paint(0xa97c50ff));
                    canvas.Box(-750, 450, 750, 560, wood.Darken(0.2f));
                    for (int x = -600; x <= 600; x += 300)
                    {
                        canvas.Box(x - 60, 0, x + 60, 800, wood);
                    }

                    break;
                case "banner" or "chain":
                    float halfWidth = kind == "chain" ? 30 : 350;
                    canvas.Box(-halfWidth, -1600, halfWidth, 0, colour.ColourOr(Paint.Iron));
                    break;
                default:
                    canvas.Fill(Polygons.Arc(Vector2.Zero, 550, 0, 0.5f, 4), colour.ColourOr(Stone));
                    break;
            }
        }

        /// <summary>Draws specks that cross the view and wrap round. Each is placed from the time alone.</summary>
        private static void DrawWeather(Canvas canvas, Value weather, Box view, float seconds)
        {
            string kind = weather["kind"].Text;
            (uint rgba, int most, float fallSpeed, float radius) = kind switch
            {
                "rain" => (0xd5e6ff90u, 200, 14000f, 12f),
                "snow" => (0xffffffe0u, 200, 1300f, 50f),
                "embers" => (0xffa040ffu, 100, -1400f, 35f),
                "leaves" => (0xe58a32ffu, 50, 1000f, 60f),
                "fog" => (0xe8eef530u, 8, 50f, 3000f),
                _ => (0xfff0c890u, 100, 150f, 25f),
            };
            Paint colour = weather["colour"].ColourOr(new Paint(rgba));
            var velocity = new Vector2(weather["wind"].Number, -fallSpeed * weather["speed"].Number.ToShare());
            for (int speck = 0; speck < most * weather["density"].Number.ToShare(); speck++)
            {
                float nearness = 0.5f + Scatter(speck, 3) / 2;
                Vector2 travelled = velocity * nearness * seconds;
                float wander = 200 * Wave(seconds / 3 + nearness * 9);
                float x = Wrap(Scatter(speck, 1) * view.Width + travelled.X + wander, view.X0 - radius, view.X1 + radius);
                float y = Wrap(Scatter(speck, 2) * view.Height + travelled.Y, view.Y0 - radius, view.Y1 + radius);
                if (kind == "fog")
                {
                    canvas.Glow(new Vector2(x, y), radius, colour);
                }
                else
                {
                    canvas.Line(new Vector2(x, y), new Vector2(x, y) - velocity * 0.04f, radius * nearness, colour);
                }
            }
        }

        private static float Wrap(float value, float low, float high) => low + ((value - low) % (high - low) + (high - low)) % (high - low);
    }
}
