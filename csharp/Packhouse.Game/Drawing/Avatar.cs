using System;
using System.Numerics;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Game
{
    /// <summary>Shows one player's fighter: its skin, and its taunt. Nothing here changes play.</summary>
    internal sealed class Avatar
    {
        // A taunt this soon after a kill is a gloat.
        private const int GloatTicks = 3 * Units.TicksPerSecond;

        // A map's camera is far away, so a taunt's words are drawn this much larger.
        private const float WordScale = 2.2f;

        private readonly Duel _duel;
        private readonly int _player;
        private readonly PlayOptions _options;
        private long _killedAt = -GloatTicks;
        private int _streak;

        public Avatar(Duel duel, int player, Outfit outfit, PlayOptions options)
        {
            _duel = duel;
            _player = player;
            _options = options;
            Outfit = outfit;
            Skin = outfit.Skin is null ? null : new Figure(outfit.Skin, options);
            FullHealth = Fighter.Health;
            Update();
        }

        public Outfit Outfit { get; }

        public Fighter Fighter => _duel.Match.Fighters[_player];

        public long FullHealth { get; }

        public Figure? Skin { get; }

        /// <summary>The taunt that is playing.</summary>
        public Performance? Taunt { get; private set; }

        private long Tick => _duel.Match.Tick;

        private bool IsPunching => _duel.TicksSincePunch(_player) < Duel.PunchTicks / 2;

        /// <summary>Catches up with the tick that the duel has just run.</summary>
        public void Update()
        {
            foreach (MatchEvent happened in _duel.Match.Events)
            {
                React(happened);
            }

            UpdateTaunt();
            if (Skin?.Wearer is not Wearer wearer)
            {
                return;
            }

            if (_duel.TicksSincePunch(_player) == 1)
            {
                wearer.Trigger(Tick, WearerEvent.Attack);
            }

            wearer.Activity = Fighter.RunSpeed == 0 ? "idle" : "running";
            wearer.Set("speed", Math.Abs(Fighter.RunSpeed));
            wearer.Set("airborne", Fighter.Mode == FighterMode.Air ? 1 : 0);
            wearer.Set("health", Math.Max(0, Fighter.Health) * Units.PlainOne / FullHealth);
            wearer.Set("streak", _streak);
            wearer.Move(Tick, Fighter.Position, Fighter.Facing, FindPose() is string pose ? Skin.Pose(pose) : default);
        }

        /// <summary>Draws the fighter, in the map's millimetres.</summary>
        public void Draw(Canvas canvas)
        {
            if (Fighter.Mode == FighterMode.Dead)
            {
                return;
            }

            if (Skin is not null && Taunt is null)
            {
                FigureFrame frame = Skin.Read(Tick);
                FigurePainter.Draw(canvas, Skin.Content, frame, actor => FigurePainter.DrawActor(canvas, actor, Outfit.Colour, frame.Finish));
            }

            using (canvas.Place(Fighter.Position.ToVector(), facing: Fighter.Facing))
            {
                if (Taunt is not null)
                {
                    Taunt.Draw(canvas, Taunt.Read(), WordScale);
                    return;
                }

                if (Skin is null)
                {
                    DrawPlain(canvas, Paint.Ink, 70);
                    DrawPlain(canvas, Outfit.Colour, 50);
                }

                // Two players may wear the same skin, so an arrow shows each one's colour.
                Vector2[] arrow = { new(-130, 2480), new(130, 2480), new(0, 2280) };
                canvas.Lines(arrow, 25, Paint.Ink, closed: true);
                canvas.Fill(arrow, Outfit.Colour);
            }
        }

        private void React(MatchEvent happened)
        {
            bool isOwn = happened.Fighter == Fighter;
            if (happened.Kind == MatchEventKind.Died && isOwn)
            {
                _streak = 0;
            }
            else if (happened.Kind == MatchEventKind.Died)
            {
                _streak++;
                _killedAt = Tick;
                Skin?.Wearer?.Trigger(Tick, WearerEvent.Kill);
            }
            else if (isOwn && happened.Kind is MatchEventKind.Jumped or MatchEventKind.Landed)
            {
                Skin?.Wearer?.Trigger(Tick, happened.Kind == MatchEventKind.Jumped ? WearerEvent.Jump : WearerEvent.Land);
            }
        }

        /// <summary>Starts, advances or ends the taunt. It lasts only while the fighter stands still.</summary>
        private void UpdateTaunt()
        {
            Controls controls = _duel.ControlsOf(_player);
            bool isStill = Fighter.Mode == FighterMode.Ground && (controls & Controls.FighterButtons) == 0;
            if (!isStill || Taunt is { IsOver: true })
            {
                Taunt = null;
            }
            else if (Taunt is not null)
            {
                Taunt.Tick++;
            }
            else if (controls.HasFlag(Controls.Taunt) && Outfit.Taunt is not null)
            {
                Taunt = new Performance(Outfit.Taunt, _options, Outfit, new Outfit(1 - _player), gloat: Tick - _killedAt < GloatTicks);
                Console.WriteLine($"taunt: player {_player + 1} plays {Outfit.Taunt.Item}");
            }
        }

        /// <summary>Returns the rig's pose for what the fighter is doing, or null if the activity's own clip suits it.</summary>
        private string? FindPose()
        {
            if (IsPunching)
            {
                return "builtin:punch";
            }

            return Fighter.Mode switch
            {
                FighterMode.Air => "builtin:jump",
                FighterMode.Swim => "builtin:float",
                FighterMode.Climb or FighterMode.Zipline => "builtin:cheer",
                _ => null,
            };
        }

        /// <summary>Draws the game's own stick figure, for a player who has no skin.</summary>
        private void DrawPlain(Canvas canvas, Paint colour, float radius)
        {
            float stride = Fighter.RunSpeed == 0 ? 170 : 400 * Conversions.Wave(Tick / 28f);
            var hips = new Vector2(0, 850);
            var neck = new Vector2(30, 1380);
            Vector2 fist = IsPunching ? new Vector2(750, 1380) : new Vector2(380, 1330);
            canvas.Lines(new[] { new(stride, 50), new(stride / 2 + 90, 450), hips, new(60 - stride / 2, 450), new(-stride, 50) }, radius, colour);
            canvas.Lines(new[] { hips, neck, new(220, 1130), fist }, radius, colour);
            canvas.Lines(new[] { neck, new(-150, 1100), new(120, 1050) }, radius, colour);
            canvas.Disc(new Vector2(50, 1600), 120 + radius, colour);
        }
    }
}
