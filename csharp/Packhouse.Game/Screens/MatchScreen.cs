using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>Plays one match to its result: 60 ticks a second, however often the window is drawn.</summary>
    internal sealed class MatchScreen
    {
        // The map stays in view for this long after a death, so that the player sees what happened.
        private const int TicksBeforeFilm = 36;

        private static readonly Dictionary<Key, Controls> ControlsByKey = new()
        {
            [Key.Left] = Controls.Left,
            [Key.Right] = Controls.Right,
            [Key.Up] = Controls.Up,
            [Key.Down] = Controls.Down,
            [Key.Space] = Controls.Jump,
            [Key.X] = Controls.Use,
            [Key.T] = Controls.Taunt,
        };

        private readonly Window _window;
        private readonly Room _room;
        private readonly Content _content;
        private readonly Duel _duel;
        private readonly Lockstep _lockstep;
        private readonly MapPainter _map;
        private readonly Avatar[] _avatars;
        private Performance? _film;
        private Vector2 _deathPlace;

        // The keys that went down since the last tick. A tap counts even if it is over before the tick comes.
        private Controls _tapped;
        private int _ticksDue;
        private int _stalledTicks;
        private bool _isPaused;

        public MatchScreen(Window window, Content map, Room room, Peer? peer)
        {
            _window = window;
            _room = room;
            _content = map;
            _duel = new Duel(map, room.Options);
            _lockstep = new Lockstep(peer);
            _map = new MapPainter(map, _duel.Match, room.Options);
            _avatars = new[] { Dress(0), Dress(1) };
        }

        /// <summary>Returns when the player has seen the result, or has left with Escape.</summary>
        /// <exception cref="GameException">The other player has gone.</exception>
        public void Show()
        {
            using var sound = new MatchSound(_content, _duel.Match, _avatars, _room.OwnPlayer);
            while (!_duel.IsOver || _film is not null)
            {
                Draw();
                Notices.DrawKeys(_window.Canvas, DescribeKeys());
                int ticks = _window.NextFrame();
                if (_window.WasPressed(Key.Escape))
                {
                    return;
                }

                _tapped |= ReadKeys(_window.WasPressed);
                AdvanceFilm(ticks);
                RunTicks(ticks);
                sound.Update(ticks, _film);
            }

            ShowResult();
        }

        private static Controls ReadKeys(Func<Key, bool> isDown) =>
            ControlsByKey.Where(pair => isDown(pair.Key)).Aggregate(Controls.None, (all, pair) => all | pair.Value);

        private Avatar Dress(int player)
        {
            var outfit = new Outfit(player) { Taunt = _room.Find(player, "taunt"), Film = _room.Find(player, "film") };
            bool isDummy = _room.IsPractice && player != _room.OwnPlayer;
            outfit.Skin = isDummy ? null : _room.Find(player, "skin");
            Console.WriteLine($"player {player + 1} wears {outfit.Skin?.Item ?? "no skin"}");
            return new Avatar(_duel, player, outfit, _room.Options);
        }

        /// <summary>Runs the ticks that are due. Those that must wait for the other player's buttons are made up for later.</summary>
        private void RunTicks(int ticks)
        {
            _stalledTicks += ticks;
            _ticksDue = Math.Min(_ticksDue + ticks, Window.MaxTicksPerFrame);
            while (_ticksDue > 0 && _lockstep.CanStep && !_duel.IsOver)
            {
                _ticksDue--;
                Controls pressed = _film is null ? _tapped | ReadKeys(_window.IsHeld) : Controls.Watching;
                _tapped = Controls.None;
                _stalledTicks = 0;
                _isPaused = !_duel.Step(_lockstep.Step(pressed, _duel.Match.StateHash));
                if (!_isPaused)
                {
                    ShowTick();
                }
            }
        }

        /// <summary>Lets the camera, the avatars and the film follow the tick that has just run.</summary>
        private void ShowTick()
        {
            _map.Follow(_avatars[_room.OwnPlayer].Fighter);
            Array.ForEach(_avatars, avatar => avatar.Update());
            foreach (MatchEvent happened in _duel.Match.Events)
            {
                if (happened.Kind == MatchEventKind.Died)
                {
                    int victim = Array.FindIndex(_avatars, avatar => avatar.Fighter == happened.Fighter);
                    Console.WriteLine($"death: player {victim + 1} by {happened.Block?.Id ?? "a fall or a punch"}, at tick {_duel.Match.Tick}");
                    StartFilm(_avatars[1 - victim].Outfit, _avatars[victim]);
                }
            }
        }

        private void StartFilm(Outfit killer, Avatar victim)
        {
            if (killer.Film is not null)
            {
                _film = new Performance(killer.Film, _room.Options, killer, victim.Outfit) { Tick = -TicksBeforeFilm };
                _deathPlace = victim.Fighter.Bounds.Middle.ToVector();
                Console.WriteLine($"film: {killer.Film.Item}");
            }
        }

        private void AdvanceFilm(int ticks)
        {
            if (_film is null)
            {
                return;
            }

            _film.Tick += ticks;
            if (_film.IsOver || _window.WasPressed(Key.Enter))
            {
                Console.WriteLine(_film.IsOver ? "film ended" : "film skipped");
                _film = null;
            }
        }

        private void ShowResult()
        {
            string verdict = _duel.LeadOf(_room.OwnPlayer) switch
            {
                > 0 => "You win",
                < 0 => "You lose",
                _ => "A draw",
            };
            Console.WriteLine($"result: {verdict} at tick {_duel.Match.Tick}, state {_duel.Match.StateHash:x8}");
            Notices.WaitForEnter(_window, () =>
            {
                Draw();
                _window.Canvas.Box(-Canvas.Width, -70, Canvas.Width, 110, Paint.Ink.Fade(0.75f));
                _window.Canvas.Text(verdict, new Vector2(0, 20), 96, Paint.White);
            });
        }

        private string DescribeKeys()
        {
            if (_film is not null)
            {
                return "Enter: skip";
            }

            if (_isPaused || _stalledTicks > Window.TicksPerSecond / 2)
            {
                return "Waiting for the other player…     Esc: leave";
            }

            return "Arrows: run and climb     Space: jump     X: punch and use     T: taunt     Esc: leave";
        }

        private void Draw()
        {
            Canvas canvas = _window.Canvas;
            if (_film is { Tick: >= 0 })
            {
                FilmPainter.Draw(canvas, _film);
                canvas.Text(_film.Title.Text, new Vector2(-622, -332), 22, Paint.White, align: 0, outline: Paint.Ink, _film.Title.Font);
                return;
            }

            _map.Draw(canvas, () => DrawFighters(canvas));
            canvas.Text($"{_duel.SecondsLeft / 60}:{_duel.SecondsLeft % 60:00}", new Vector2(0, 322), 34, Paint.White, outline: Paint.Ink);
            for (int player = 0; player < _avatars.Length; player++)
            {
                _map.PointAt(canvas, _avatars[player].Fighter, _avatars[player].Outfit.Colour);
                using (canvas.Place(new Vector2(player == 0 ? -622 : 352, 280)))
                {
                    DrawScore(canvas, _avatars[player], player == _room.OwnPlayer ? "You" : "Rival");
                }
            }
        }

        private void DrawFighters(Canvas canvas)
        {
            Array.ForEach(_avatars, avatar => avatar.Draw(canvas));
            if (_film is not null)
            {
                float age = 1 + (float)_film.Tick / TicksBeforeFilm;
                canvas.Fill(Polygons.Star(_deathPlace, 300 + 400 * age, 900 + 1300 * age, 9, age / 8), Paint.White.Fade(1 - age));
            }
        }

        private static void DrawScore(Canvas canvas, Avatar avatar, string name)
        {
            Paint colour = avatar.Outfit.Colour;
            canvas.RoundedBox(0, 0, 270, 64, 12, Paint.Ink.Fade(0.7f));
            canvas.Text(name, new Vector2(16, 43), 24, colour, align: 0);
            for (int life = 0; life < Duel.Lives; life++)
            {
                canvas.Disc(new Vector2(246 - 24 * life, 43), 8, life < Duel.Lives - avatar.Fighter.Deaths ? colour : Paint.White.Fade(0.2f));
            }

            canvas.RoundedBox(16, 12, 254, 22, 5, Paint.White.Fade(0.2f));
            if (avatar.Fighter.Mode != FighterMode.Dead)
            {
                canvas.RoundedBox(16, 12, 16 + 238f * avatar.Fighter.Health / avatar.FullHealth, 22, 5, colour);
            }
        }
    }
}
