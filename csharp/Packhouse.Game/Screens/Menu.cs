using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>What the player leaves the menu to do.</summary>
    internal enum MenuChoice
    {
        Practise,
        Host,
        Join,
        Refresh,
        Quit,
    }

    /// <summary>Lists what is live, with a column for each kind, over a preview of the picks.</summary>
    internal sealed class Menu
    {
        private const int VisibleRows = 6;
        private const float ColumnWidth = 300;
        private const float RowHeight = 32;
        private const float HeadingY = -72;

        private static readonly Dictionary<Key, MenuChoice> ChoiceByKey = new()
        {
            [Key.Enter] = MenuChoice.Practise,
            [Key.H] = MenuChoice.Host,
            [Key.J] = MenuChoice.Join,
            [Key.R] = MenuChoice.Refresh,
            [Key.Escape] = MenuChoice.Quit,
        };

        private readonly Window _window;
        private readonly App _app;
        private IReadOnlyDictionary<string, DateTimeOffset> _endByItem = new Dictionary<string, DateTimeOffset>();
        private int _column;

        public Menu(Window window, App app)
        {
            _window = window;
            _app = app;
            Picks = new Picks(app);
        }

        public Picks Picks { get; }

        public MenuChoice Show(CheckResult check)
        {
            Picks.Update(check);
            _endByItem = _window.WaitFor(_app.Phone.GetEndsAsync(), () => Notices.Draw(_window, "Checking for new content…"));
            var preview = new MenuPreview(Picks, new PlayOptions { Formulas = check.Formulas, Language = _app.Language });
            Console.WriteLine($"menu: {string.Join(" ", Picks.Kinds.SelectMany(Picks.ItemsOf))}");
            foreach ((string item, DateTimeOffset end) in _endByItem)
            {
                Console.WriteLine($"event: {item} ends {DescribeTime(end)}");
            }

            while (true)
            {
                preview.Advance(_window.NextFrame());
                foreach (Key key in _window.Pressed)
                {
                    if (ChoiceByKey.TryGetValue(key, out MenuChoice choice))
                    {
                        return choice;
                    }

                    Move(key);
                }

                preview.Draw(_window.Canvas, Picks.Kinds[_column]);
                Draw(_window.Canvas, check.Note);
            }
        }

        /// <summary>Returns a moment in the player's time zone. The menu does not count down, since the clock ends no event.</summary>
        private static string DescribeTime(DateTimeOffset time) => time.ToLocalTime().ToString("d MMM yyyy, HH:mm", CultureInfo.InvariantCulture);

        private void Move(Key key)
        {
            if (key is Key.Left or Key.Right)
            {
                _column = (_column + (key == Key.Left ? -1 : 1) + Picks.Kinds.Length) % Picks.Kinds.Length;
            }
            else if (key is Key.Up or Key.Down)
            {
                Picks.Move(Picks.Kinds[_column], key == Key.Up ? -1 : 1);
            }
        }

        private void Draw(Canvas canvas, string? note)
        {
            canvas.Box(-Canvas.Width / 2, -Canvas.Height / 2, Canvas.Width / 2, HeadingY + 32, Notices.Night);
            for (int column = 0; column < Picks.Kinds.Length; column++)
            {
                using (canvas.Place(new Vector2(ColumnWidth * (column - 2) + 10, HeadingY)))
                {
                    DrawColumn(canvas, Picks.Kinds[column], column == _column);
                }
            }

            if (Picks.Picked(Picks.Kinds[_column]) is string picked && _endByItem.TryGetValue(picked, out DateTimeOffset end))
            {
                canvas.Text($"This event ends\n{DescribeTime(end)}", new Vector2(380, 0), 22, Paint.Amber, align: 0);
            }

            if (note is not null)
            {
                canvas.Text(note, new Vector2(615, 330), 22, Paint.Amber, align: 1, outline: Paint.Ink);
            }

            Notices.DrawKeys(canvas, "Arrows: pick     Enter: practise     H: host     J: join     R: refresh     Esc: quit");
        }

        private void DrawColumn(Canvas canvas, string kind, bool isActive)
        {
            List<string> items = Picks.ItemsOf(kind);
            canvas.Text($"{kind.ToUpperInvariant()}S  ·  {items.Count}", new Vector2(16, 0), 20, isActive ? Paint.Amber : Notices.Dim, align: 0);
            int picked = items.IndexOf(Picks.Picked(kind)!);
            int first = Math.Max(0, picked - VisibleRows + 1);
            for (int index = first; index < Math.Min(items.Count, first + VisibleRows); index++)
            {
                float y = -RowHeight * (index - first + 1.2f);
                Paint ink = Paint.White;
                if (index == picked)
                {
                    canvas.RoundedBox(0, y - 15, ColumnWidth - 20, y + 15, 8, isActive ? Paint.Amber : Paint.White.Fade(0.14f));
                    ink = isActive ? Paint.Ink : Paint.White;
                }

                string name = items[index].Substring(kind.Length + 1);
                if (_endByItem.ContainsKey(items[index]))
                {
                    name += "  ·  event";
                }

                float size = Math.Min(22, (ColumnWidth - 50) / canvas.Measure(name, 1).X);
                canvas.Text(name, new Vector2(16, y), size, ink, align: 0);
            }
        }
    }
}
