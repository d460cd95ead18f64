using System;
using System.Collections.Generic;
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
        private readonly MapArt _art;
        private readonly Captions _captions;
        private readonly Decor _decor;
        private readonly ILookup<Depth, MapBlock> _blocksByDepth;
        private Vector2 _centre;
        private float _height;

        public MapPainter(Content map, Match match, PlayOptions options)
        {
            _match = match;
            _sky = new Sky(match);
            _ground = new Ground(match, _sky);
            _art = new MapArt(match, image => map.FindPicture(image)?.Size ?? default);
            _captions = new Captions(map, options);
            _decor = new Decor(map, _captions);
            _blocksByDepth = match.MapBlocks.Where(block => block.Block.Has("shape")).ToLookup(Machines.DepthOf);
            _height = WholeHeight;
            _centre = KeepInFrame(Vector2.Zero);
        }

        private float WholeHeight => Math.Max(_match.Frame.Height, _match.Frame.Width / Aspect);

        private float Seconds => (float)_match.Tick / Units.TicksPerSecond;

        /// <summary>What the camera sees.</summary>
        private Box View
        {
            get
            {
                Vector2 half = new Vector2(Aspect, 1) * _height / 2;
                return new Box((long)(_centre.X - half.X), (long)(_centre.Y - half.Y), (long)(_centre.X + half.X), (long)(_centre.Y + half.Y));
            }
        }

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
                ILookup<string, ArtPiece> artByLayer = _art.Read(View).ToLookup(piece => piece.Layer);
                DrawArt(canvas, artByLayer["back"]);
                DrawBlocks(canvas, machines, Depth.Sunk, artByLayer["middle"]);
                DrawBlocks(canvas, machines, Depth.Ground, artByLayer["middle"]);
                DrawArt(canvas, artByLayer["middle"].Where(piece => piece.Part is null));
                DrawBlocks(canvas, machines, Depth.Standing, artByLayer["middle"]);
                drawFighters?.Invoke();
                DrawBlocks(canvas, machines, Depth.Over, artByLayer["middle"]);
                foreach (MapBlock block in _match.MapBlocks.Where(block => block.IsWarning && block.Block.Has("shape")))
                {
                    machines.DrawWarning(block, Seconds);
                }

                DrawArt(canvas, artByLayer["front"]);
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

        /// <summary>Draws the blocks of one depth with their textures, and then the middle art that rides on them.</summary>
        private void DrawBlocks(Canvas canvas, Machines machines, Depth depth, IEnumerable<ArtPiece> middleArt)
        {
            var carried = middleArt.Where(piece => piece.Part is not null && Machines.DepthOf(piece.Part) == depth).ToList();
            ILookup<MapBlock?, ArtPiece> textures = carried.Where(piece => piece.Behaviour == "texture").ToLookup(piece => piece.Part);
            foreach (MapBlock block in _blocksByDepth[depth])
            {
                machines.Draw(block, textures.Contains(block), Seconds);
                DrawArt(canvas, textures[block]);
            }

            DrawArt(canvas, carried.Where(piece => piece.Behaviour != "texture"));
        }

        private void DrawArt(Canvas canvas, IEnumerable<ArtPiece> pieces)
        {
            foreach (ArtPiece piece in pieces)
            {
                _decor.Draw(canvas, piece, View, Seconds);
            }
        }

        /// <summary>Draws the text of each event: amber while it warns, and white while it lasts.</summary>
        private void DrawBanners(Canvas canvas)
        {
            var at = new Vector2(0, 240);
            foreach (MapBlock block in _match.MapBlocks)
            {
                (string text, Font? font) = _captions.Translate(block.Block.Slots("occasion")["text"].Text);
                bool isActive = block.Signal("occasion", "active") != 0;
                if (text.Length > 0 && (isActive || block.Signal("occasion", "warning") != 0))
                {
                    canvas.Text(text, at, 42, isActive ? Paint.White : Paint.Amber, outline: Paint.Ink, font: font);
                    at.Y -= 54;
                }
            }
        }
    }
}
