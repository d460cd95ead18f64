using System;
using System.Linq;
using System.Numerics;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>Draws a match's map as it is on this tick, and keeps the camera.</summary>
    internal sealed class MapPainter
    {
        private const float Aspect = (float)Canvas.Width / Canvas.Height;

        // In millimetres. A map that needs a taller view than this is not shown whole: the camera follows the player.
        private const float TallestView = 20_000;
        private const float FollowingView = 13_000;

        // The share of the way to its aim that the camera goes in a tick.
        private const float CameraSpeed = 0.08f;

        private readonly Match _match;
        private readonly Sky _sky;
        private readonly Ground _ground;
        private readonly ILookup<int, MapBlock> _blocksByLayer;
        private Vector2 _centre;
        private float _height;

        public MapPainter(Match match)
        {
            _match = match;
            _sky = new Sky(match);
            _ground = new Ground(match, _sky);
            _blocksByLayer = match.MapBlocks.Where(block => block.Block.Has("shape")).ToLookup(Machines.LayerOf);
            _height = WholeHeight;
            _centre = KeepInFrame(Vector2.Zero);
        }

        private float WholeHeight => Math.Max(_match.Frame.Height, _match.Frame.Width / Aspect);

        private float Seconds => (float)_match.Tick / Units.TicksPerSecond;

        /// <summary>Moves the camera for one tick, by the last of the map's camera rules that covers a fighter.</summary>
        public void Follow(Fighter fighter)
        {
            var rules = _match.Blocks.Select(block => block.Slots("viewpoint"));
            Value? rule = rules.LastOrDefault(slots => !slots.IsNone && Covers(slots["within"], fighter));
            float height = rule?["height"].Number ?? (WholeHeight <= TallestView ? WholeHeight : FollowingView);
            Vector2 aim = fighter.Position.ToVector() + new Vector2(fighter.Facing * (rule?["lookAhead"].Number ?? 0), rule?["lift"].Number ?? 1500);
            _height += CameraSpeed * (height - _height);
            aim = rule?["centre"] is { IsNone: false } centre ? centre.Point.ToVector() : KeepInFrame(aim);
            _centre = Vector2.Lerp(_centre, aim, CameraSpeed);
        }

        /// <summary>Fills the window. <paramref name="drawFighters"/> is called in its turn, with the canvas in the map's millimetres.</summary>
        public void Draw(Canvas canvas, Action? drawFighters = null)
        {
            _sky.Draw(canvas, _centre.X, Seconds);
            using (canvas.Place(Vector2.Zero, scale: Canvas.Height / _height))
            using (canvas.Place(-_centre))
            {
                var machines = new Machines(canvas, _ground);
                DrawDecor(canvas, "back");
                foreach (MapBlock block in _blocksByLayer[0].Concat(_blocksByLayer[1]).Concat(_blocksByLayer[2]))
                {
                    machines.Draw(block, Seconds);
                }

                drawFighters?.Invoke();
                foreach (MapBlock block in _blocksByLayer[3])
                {
                    machines.Draw(block, Seconds);
                }

                DrawDecor(canvas, "front");
                foreach (MapBlock block in _match.MapBlocks.Where(block => block.IsWarning && block.Block.Has("shape")))
                {
                    machines.DrawWarning(block, Seconds);
                }
            }

            DrawBanners(canvas);
        }

        /// <summary>Draws an arrow at the edge of the window, if a fighter is out of view.</summary>
        public void PointAt(Canvas canvas, Fighter fighter, Paint colour)
        {
            var corner = new Vector2(Canvas.Width, Canvas.Height) / 2;
            Vector2 place = (fighter.Bounds.Middle.ToVector() - _centre) * Canvas.Height / _height;
            if (fighter.Mode == FighterMode.Dead || Vector2.Clamp(place, -corner, corner) == place)
            {
                return;
            }

            Vector2 inside = corner - new Vector2(24);
            using (canvas.Place(Vector2.Clamp(place, -inside, inside), MathF.Atan2(place.Y, place.X) / Polygons.RadiansPerTurn))
            {
                Vector2[] arrow = { new(14, 0), new(-10, 12), new(-10, -12) };
                canvas.Lines(arrow, 2, Paint.Ink, closed: true);
                canvas.Fill(arrow, colour);
            }
        }

        private static bool Covers(Value area, Fighter fighter) =>
            area.IsNone || new Box(area["x0"].Number, area["y0"].Number, area["x1"].Number, area["y1"].Number).Overlaps(fighter.Bounds);

        /// <summary>Returns the nearest centre from which the camera sees nothing outside the frame. Spare height goes to the sky.</summary>
        private Vector2 KeepInFrame(Vector2 centre)
        {
            Box frame = _match.Frame;
            float spareWidth = Math.Max(0, frame.Width - _height * Aspect) / 2;
            float lowest = frame.Y0 + _height / 2;
            float x = Math.Clamp(centre.X, frame.Middle.X - spareWidth, frame.Middle.X + spareWidth);
            return new Vector2(x, Math.Clamp(centre.Y, lowest, Math.Max(lowest, frame.Y1 - _height / 2)));
        }

        private void DrawDecor(Canvas canvas, string layer)
        {
            var half = new Vector2(Aspect, 1) * _height / 2;
            var view = new Box((long)(_centre.X - half.X), (long)(_centre.Y - half.Y), (long)(_centre.X + half.X), (long)(_centre.Y + half.Y));
            Vector2 pan = _centre - _match.Frame.Middle.ToVector();
            foreach (Block block in _match.Blocks)
            {
                Value decor = block.Slots("decor");
                if (decor["layer"].Text != layer || !_match.IsShowing(block))
                {
                    continue;
                }

                using (canvas.Place(pan * decor["parallax"].Number.ToShare(), opacity: decor["opacity"].Number.ToShare()))
                {
                    Decor.Draw(canvas, block, view, Seconds);
                }
            }
        }

        /// <summary>Draws the text of each event: amber while it warns, and white while it lasts.</summary>
        private void DrawBanners(Canvas canvas)
        {
            var at = new Vector2(0, 240);
            foreach (MapBlock block in _match.MapBlocks)
            {
                string text = block.Block.Slots("occasion")["text"].Text;
                bool isActive = block.Signal("occasion", "active") != 0;
                if (text.Length > 0 && (isActive || block.Signal("occasion", "warning") != 0))
                {
                    canvas.Text(text, at, 42, isActive ? Paint.White : Paint.Amber, outline: Paint.Ink);
                    at.Y -= 54;
                }
            }
        }
    }
}
