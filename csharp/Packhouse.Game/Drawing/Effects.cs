using System;
using System.Numerics;
using System.Text.RegularExpressions;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Game
{
    /// <summary>Draws the light, trails, particles and words of a film, a skin or a taunt, in millimetres.</summary>
    internal static class Effects
    {
        private const float EntranceTicks = 9;

        // A line may end after a space or a zero-width space, and before a Chinese, Japanese or Korean letter.
        private static readonly Regex LineBreaks =
            new(@"(?<=[ \u200B])|(?=[\p{IsCJKUnifiedIdeographs}\p{IsHiragana}\p{IsKatakana}\p{IsHangulSyllables}])");

        public static void DrawRadiance(Canvas canvas, FigureFrame frame, bool inFront)
        {
            foreach (FigureRadiance light in frame.Radiance)
            {
                if (light.Grows != inFront)
                {
                    continue;
                }

                Vector2 centre = light.Centre.ToVector();
                Paint colour = ((Paint)light.Colour).Fade(light.Opacity.ToShare());
                if (light.Style == "ring")
                {
                    canvas.Lines(Polygons.Arc(centre, light.Radius, 0, 1, 32), light.Width / 2f, colour);
                }
                else if (light.Style == "rays")
                {
                    canvas.Fill(Polygons.Star(centre, light.Radius / 4f, light.Radius, 12, 0), colour.Fade(0.6f));
                }
                else
                {
                    canvas.Glow(centre, light.Radius, colour);
                }
            }
        }

        public static void DrawTrails(Canvas canvas, FigureFrame frame)
        {
            foreach (FigureTrail trail in frame.Trails)
            {
                Paint head = trail.Colour;
                Paint tail = (Paint?)trail.EndColour ?? head.Fade(0);
                for (int index = trail.Points.Count - 1; index > 0; index--)
                {
                    float along = (index - 1f) / trail.Points.Count;
                    Paint colour = head.Blend(tail, along).Fade(trail.Opacity.ToShare());
                    canvas.Line(trail.Points[index - 1].ToVector(), trail.Points[index].ToVector(), trail.Width * (0.5f - 0.4f * along), colour);
                }
            }
        }

        public static void DrawParticles(Canvas canvas, FigureFrame frame)
        {
            foreach (FigureParticle particle in frame.Particles)
            {
                Vector2 at = particle.Point.ToVector();
                float radius = particle.Size / 2f;
                float age = particle.Age.ToShare();
                Paint colour = ((Paint)particle.Colour).Fade(Math.Min(1, 3 * (1 - age)));
                if (particle.Shape == "star")
                {
                    canvas.Fill(Polygons.Star(at, radius / 2, radius * 1.2f, 5, age), colour);
                }
                else if (particle.Shape == "smoke")
                {
                    canvas.Disc(at, radius * (0.6f + age), colour.Fade(0.5f * (1 - age)));
                }
                else if (particle.Shape is "spark" or "drop" && !particle.HasLanded)
                {
                    canvas.Line(at, at - 1.5f * particle.Velocity.ToVector(), radius / 2, colour);
                }
                else
                {
                    canvas.Disc(at, radius * (1 - age / 2), colour);
                }
            }
        }

        /// <summary>Draws a frame's words. A camera that is far away needs a <paramref name="scale"/> above 1 to keep them readable.</summary>
        public static void DrawWords(Canvas canvas, Content content, FigureFrame frame, float scale)
        {
            foreach (FigureWords words in frame.Words)
            {
                float entered = words.Entrance == "none" ? 1 : Math.Min(1, (words.Elapsed + 1) / EntranceTicks);
                Font? font = content.FindFont(words.Font);
                string text = BreakLines(canvas, words, font);
                // Words that are drawn larger are lifted, to keep them clear of the speaker.
                Vector2 at = words.Point.ToVector() + new Vector2(0, 600 * (scale - 1));
                float tailX = canvas.Facing * Math.Sign(words.SpeakerOffset) * 120;
                // Facing the way that the canvas does undoes a mirrored stage, so the letters read forwards.
                using (canvas.Place(at, words.Angle.ToTurns(), scale * entered, canvas.Facing, words.Opacity.ToShare()))
                {
                    Vector2 centre = Vector2.Zero;
                    if (words.Bubble is not null)
                    {
                        Vector2 half = canvas.Measure(text, words.Size, font) / 2 + new Vector2(110, 70);
                        Paint paper = ((Paint)words.Colour).IsLight ? Paint.Ink : Paint.White;
                        canvas.RoundedBox(-half.X, 0, half.X, 2 * half.Y, 140, paper);
                        canvas.Fill(new Vector2[] { new(-80, 10), new(80, 10), new(tailX, -130) }, paper);
                        centre.Y = half.Y;
                    }

                    canvas.Text(text, centre, words.Size, words.Colour, outline: words.Outline, font: font);
                }
            }
        }

        private static string BreakLines(Canvas canvas, FigureWords words, Font? font)
        {
            string text = "";
            foreach (string word in LineBreaks.Split(words.Text))
            {
                string lastLine = text.Substring(text.LastIndexOf('\n') + 1);
                bool isTooWide = words.MaxWidth > 0 && canvas.Measure((lastLine + word).TrimEnd(), words.Size, font).X > words.MaxWidth;
                if (isTooWide && lastLine.Length > 0)
                {
                    text = text.TrimEnd() + "\n";
                }

                text += word;
            }

            return text;
        }
    }
}
