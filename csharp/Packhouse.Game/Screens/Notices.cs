using System;
using System.Numerics;

namespace Packhouse.Game
{
    /// <summary>Draws the screens that only say something, and the line of keys that every screen has.</summary>
    internal static class Notices
    {
        public static readonly Paint Night = new(0x191b33ff);
        public static readonly Paint Dim = new(0xaab1d0ff);

        /// <summary>Draws the game's name over a line of text, and a bar if there is <paramref name="progress"/> from 0 to 1.</summary>
        public static void Draw(Window window, string text, float? progress = null)
        {
            Canvas canvas = window.Canvas;
            canvas.Cover(Night, new Paint(0x3b2f63ff));
            canvas.Text("Packhouse", new Vector2(0, 90), 96, Paint.White);
            canvas.Text(text, new Vector2(0, -40), 28, Dim);
            if (progress is float done)
            {
                canvas.RoundedBox(-300, -104, 300, -88, 8, Paint.White.Fade(0.15f));
                canvas.RoundedBox(-300, -104, -284 + 584 * done, -88, 8, Paint.Amber);
            }
        }

        public static void DrawKeys(Canvas canvas, string keys)
        {
            float halfWidth = canvas.Measure(keys, 20).X / 2 + 18;
            canvas.RoundedBox(-halfWidth, -350, halfWidth, -314, 18, Paint.Ink.Fade(0.7f));
            canvas.Text(keys, new Vector2(0, -332), 20, Paint.White);
        }

        /// <summary>Goes on drawing until the player presses Enter or Escape.</summary>
        public static void WaitForEnter(Window window, Action draw)
        {
            do
            {
                draw();
                DrawKeys(window.Canvas, "Enter: menu");
                window.NextFrame();
            }
            while (!window.WasPressed(Key.Enter) && !window.WasPressed(Key.Escape));
        }
    }
}
