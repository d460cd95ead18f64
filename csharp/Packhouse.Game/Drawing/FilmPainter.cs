using System.Numerics;
using Packhouse.Play.Figures;
using static Packhouse.Game.Conversions;

namespace Packhouse.Game
{
    /// <summary>Draws a film over the whole window, as its own camera sees it.</summary>
    internal static class FilmPainter
    {
        private const float StageReach = 30_000;
        private const float SkyHeight = 4_200;

        public static void Draw(Canvas canvas, Performance film)
        {
            FigureFrame frame = film.Read();
            foreach (ScreenEffect effect in frame.Screens)
            {
                canvas.Saturation *= effect.Saturation.ToShare();
            }

            Vector2 centre = frame.View.Centre.ToVector();
            using (canvas.Place(Vector2.Zero, -frame.View.Roll.ToTurns(), (float)Canvas.Width / frame.View.Width))
            using (canvas.Place(-centre))
            {
                DrawBackdrop(canvas, frame, centre.X);
                film.Draw(canvas, frame);
            }

            canvas.Saturation = 1;
            foreach (ScreenEffect effect in frame.Screens)
            {
                DrawScreenEffect(canvas, effect, film.Tick);
            }

            float barEdge = Canvas.Height * (0.5f - frame.BarHeight.ToShare());
            canvas.Box(-Canvas.Width, barEdge, Canvas.Width, Canvas.Height, Paint.Black);
            canvas.Box(-Canvas.Width, -Canvas.Height, Canvas.Width, -barEdge, Paint.Black);
        }

        /// <summary>Draws a plain arena, with the film's own sky and scenery faded in over it.</summary>
        private static void DrawBackdrop(Canvas canvas, FigureFrame frame, float cameraX)
        {
            var sky = new Paint(0x39456bff);
            var horizon = new Paint(0x8fa3c4ff);
            var ground = new Paint(0x232842ff);
            string? scenery = null;
            foreach (FilmBackdrop backdrop in frame.Backdrops)
            {
                float strength = backdrop.Strength.ToShare();
                sky = sky.Mix((Paint?)backdrop.Sky ?? sky, strength);
                horizon = horizon.Mix((Paint?)backdrop.Horizon ?? horizon, strength);
                ground = ground.Mix((Paint?)backdrop.Ground ?? ground, strength);
                scenery = backdrop.Scenery;
            }

            // The far scenery moves with the camera by a share, and so looks far away.
            using (canvas.Place(new Vector2(0.6f * cameraX, 0)))
            {
                canvas.Box(-StageReach, SkyHeight, StageReach, StageReach, sky);
                canvas.Box(-StageReach, 0, StageReach, SkyHeight, sky, horizon);
                DrawScenery(canvas, scenery, horizon.Lighten(0.65f), horizon.Mix(sky.Mix(ground, 0.4f), 0.55f));
                canvas.Box(-StageReach, -StageReach, StageReach, 0, ground);
                canvas.Box(-StageReach, -150, StageReach, 0, ground.Mix(horizon, 0.2f));
            }
        }

        private static void DrawScenery(Canvas canvas, string? scenery, Paint light, Paint shade)
        {
            if (scenery is "sun" or "mesas" or "moon" or "bamboo")
            {
                var centre = new Vector2(0, scenery is "sun" or "mesas" ? 1100 : 2100);
                canvas.Glow(centre, 2800, light.Fade(0.55f));
                canvas.Disc(centre, 1050, light);
            }

            for (int index = -12; index <= 12; index++)
            {
                float height = Scatter(index, 1);
                if (scenery == "mesas")
                {
                    float x = 3900 * index + 2300;
                    float top = 500 + 900 * height;
                    canvas.Fill(new Vector2[] { new(x - 1500, 0), new(x + 1500, 0), new(x + 800, top), new(x - 700, top) }, shade);
                }
                else if (scenery == "city")
                {
                    canvas.Box(950 * index, 0, 950 * index + 820, 900 + 2300 * height, shade);
                }
                else if (scenery == "bamboo" && index is < -1 or > 1)
                {
                    canvas.Line(new Vector2(750 * index, 0), new Vector2(750 * index + 900 * height - 450, 8000), 50, shade);
                }
            }
        }

        private static void DrawScreenEffect(Canvas canvas, ScreenEffect effect, long tick)
        {
            Paint colour = (Paint?)effect.Colour ?? Paint.White;
            if (effect.Opacity > 0 && effect.Colour is not null)
            {
                canvas.Cover(colour.Fade(effect.Opacity.ToShare()));
            }

            for (int line = 0; line < effect.Lines; line++)
            {
                float scatter = Scatter(line, (int)(tick / 4));
                float position = (line + scatter) / effect.Lines;
                Vector2 start = Polygons.Polar(380 + 150 * scatter, position);
                Vector2 end = Polygons.Polar(Canvas.Width, position);
                if (effect.LineStyle != "radial")
                {
                    start = new Vector2(Canvas.Width * (scatter - 0.7f), Canvas.Height * (position - 0.5f));
                    end = start + new Vector2(500, 0);
                }

                canvas.Line(start, end, 1, colour.Fade(effect.Strength.ToShare()));
            }
        }
    }
}
