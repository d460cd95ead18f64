using System;
using System.Linq;
using System.Numerics;
using Packhouse.Play;
using static Packhouse.Game.Conversions;

namespace Packhouse.Game
{
    /// <summary>Draws what is behind a map, from the slots of its <c>setting</c>. A map with none gets a sunset.</summary>
    internal sealed class Sky
    {
        private const float HalfWidth = Canvas.Width / 2;
        private const float HalfHeight = Canvas.Height / 2;
        private const float HorizonY = -120;
        private const int SkylineLayers = 3;

        private readonly Value[] _settings;

        public Sky(Match match)
        {
            // A theme comes after the map's own choices, as the block's second setting.
            _settings = match.Blocks
                .SelectMany(block => new[] { block.Slots("setting"), block.Slots("setting", 1) })
                .Where(slots => !slots.IsNone)
                .ToArray();
        }

        public Paint Ground => FindColour("ground", 0x26233fff);

        public Paint Trim => FindColour("trim", 0xffb070ff);

        /// <summary>Fills the window. The skyline shifts a little with the camera, whose x is in millimetres.</summary>
        public void Draw(Canvas canvas, float cameraX, float seconds)
        {
            Paint sky = FindColour("sky", 0x5563d2ff);
            Paint horizon = FindColour("horizon", 0xffb48aff);
            canvas.Box(-HalfWidth, HorizonY, HalfWidth, HalfHeight, sky, horizon);
            canvas.Box(-HalfWidth, -HalfHeight, HalfWidth, HorizonY, horizon);
            for (int star = 0; star < 140 * FindShare("stars", 0); star++)
            {
                var at = new Vector2((Scatter(star, 1) - 0.5f) * Canvas.Width, HalfHeight - 480 * Scatter(star, 2));
                canvas.Disc(at, 0.3f + Scatter(star, 3), Paint.White.Fade(0.6f + 0.3f * Wave(seconds / 3 + Scatter(star, 4))));
            }

            Paint sun = FindColour("sun", 0xfff1c4ff);
            var sunAt = new Vector2((FindShare("sunAcross", 0.72f) - 0.5f) * Canvas.Width, (FindShare("sunHeight", 0.56f) - 0.5f) * Canvas.Height);
            canvas.Glow(sunAt, 200, sun.Fade(0.6f));
            canvas.Disc(sunAt, 42, sun);
            for (int cloud = 0; cloud < 10 * FindShare("clouds", 0.4f); cloud++)
            {
                DrawCloud(canvas, cloud, horizon.Lighten(0.5f).Fade(horizon.IsLight ? 0.5f : 0.08f), seconds);
            }

            string skyline = Find("skyline")?.Text ?? "mountains";
            for (int layer = 1; layer <= SkylineLayers && skyline != "none"; layer++)
            {
                float nearness = (float)layer / SkylineLayers;
                Paint colour = horizon.Mix(sky, 0.25f).Mix(FindColour("skylineColour", 0x8458a4ff), nearness);
                DrawSkyline(canvas, skyline, layer, cameraX * nearness / 80, colour);
            }
        }

        private static void DrawCloud(Canvas canvas, int cloud, Paint colour, float seconds)
        {
            const float Span = Canvas.Width + 300;
            float x = (cloud * 600 + seconds * (3 + 4 * Scatter(cloud, 5))) % Span - Span / 2;
            using (canvas.Place(new Vector2(x, 90 + 220 * Scatter(cloud, 6)), scale: 0.7f + 0.6f * Scatter(cloud, 7)))
            {
                Vector2[] right = Polygons.Arc(new Vector2(42, 0), 24, 0, 0.33f, 6);
                Vector2[] middle = Polygons.Arc(Vector2.Zero, 36, 0.11f, 0.39f, 8);
                Vector2[] left = Polygons.Arc(new Vector2(-42, 0), 26, 0.17f, 0.5f, 6);
                canvas.Fill(right.Concat(middle).Concat(left), colour);
            }
        }

        /// <summary>Draws one layer of distant scenery, as upright strips.</summary>
        private static void DrawSkyline(Canvas canvas, string skyline, int layer, float shift, Paint colour)
        {
            float width = skyline == "hills" ? 20 : 22 + 14 * layer;
            float baseY = 50 - 90 * layer;
            for (int strip = (int)MathF.Floor((shift - HalfWidth) / width); strip * width < shift + HalfWidth; strip++)
            {
                float left = strip * width - shift;
                float right = (strip + 1) * width - shift;
                float leftY = baseY + RidgeHeight(skyline, strip, layer);
                float rightY = skyline == "city" ? leftY : baseY + RidgeHeight(skyline, strip + 1, layer);
                canvas.Fill(new Vector2[] { new(left, -HalfHeight), new(right, -HalfHeight), new(right, rightY), new(left, leftY) }, colour);
            }
        }

        private static float RidgeHeight(string skyline, int strip, int layer) => skyline switch
        {
            "hills" => 30 * Wave(strip / 41f + layer * 0.4f) + 14 * Wave(strip / 17f + layer * 0.7f),
            "city" => 150 * Scatter(strip, layer) - 30,
            "forest" or "cave" => (strip & 1) * (50 + 80 * Scatter(strip, layer)) + 20 * Wave(strip / 19f) - 30,
            _ => 110 * MathF.Abs(Wave(strip / 17f + layer * 0.3f)) + 30 * Scatter(strip, layer) - 40,
        };

        private Value? Find(string slot) => _settings.Select(setting => setting[slot]).FirstOrDefault(value => !value.IsNone);

        private Paint FindColour(string slot, uint otherwise) => new(Find(slot)?.Colour.Rgba ?? otherwise);

        private float FindShare(string slot, float otherwise) => Find(slot)?.Number.ToShare() ?? otherwise;
    }
}
