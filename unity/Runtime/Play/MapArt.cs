using System;
using System.Collections.Generic;
using System.Linq;
using Packhouse.Play.Figures;

namespace Packhouse.Play
{
    /// <summary>Gives the art and the textures of a match's map, as triangles that any engine can draw.</summary>
    /// <remarks>It never changes the match. Its lists grow the first time that they must, and after that a read allocates nothing.</remarks>
    public sealed class MapArt
    {
        // The behaviours that the game draws by itself, from their slots.
        private static readonly string[] DrawnByGame = { "panel", "sign", "lamplight", "ornaments", "weather" };

        private readonly Match _match;
        private readonly Func<string, (int Width, int Height)> _imageSize;
        private readonly List<Source> _sources = new();
        private readonly ReusedList<ArtPiece> _pieces = new();
        private readonly ArtMesh _mesh = new();

        /// <summary>Prepares the art that the match's tier and gore level show.</summary>
        /// <param name="match">The match.</param>
        /// <param name="imageSize">Returns the size in pixels of the image asset with a name. Only this constructor calls it.</param>
        public MapArt(Match match, Func<string, (int Width, int Height)> imageSize)
        {
            _match = match;
            _imageSize = imageSize;
            AddTextures();
            foreach (Block block in match.Blocks.Where(block => block.Has("decor")))
            {
                AddDecor(block);
            }
        }

        /// <summary>Returns what shows on the match's present tick: the textures, and then the art in the document's order.</summary>
        /// <param name="view">What the camera sees. Its middle sets the parallax, and images far outside it give no triangles.</param>
        /// <returns>The pieces. The next read overwrites them, and their triangles.</returns>
        public ReadOnlyItems<ArtPiece> Read(in Box view)
        {
            _pieces.Clear();
            _mesh.Clear();
            foreach (Source source in _sources)
            {
                if (source.Part is not { IsPresent: false } && _match.IsShowing(source.Behaviour.Block))
                {
                    _pieces.Add(ReadPiece(source, view));
                }
            }

            return _pieces.Items;
        }

        /// <summary>Returns where a part's pose takes the origin, when its top counts as lifted by <paramref name="rise"/>.</summary>
        private static Point OffsetOn(MapBlock part, long rise)
        {
            BlockPose pose = part.Pose;
            Point pivot = part.Pivot;
            // The simulation's table of sines is too coarse for a pivot that is far from the origin.
            double radians = ArtMesh.ToRadians(pose.Angle);
            double turnedX = pivot.X * Math.Cos(radians) - pivot.Y * Math.Sin(radians);
            double turnedY = pivot.X * Math.Sin(radians) + pivot.Y * Math.Cos(radians);
            return pivot - new Point((long)Math.Round(turnedX), (long)Math.Round(turnedY)) + new Point(pose.Dx, pose.Dy + rise);
        }

        private ArtPiece ReadPiece(Source source, in Box view)
        {
            Value decor = source.Behaviour.Block.Slots("decor");
            MapBlock? part = source.Part;
            Point offset;
            long opacity;
            string layer;
            if (source.Drawing is PartTexture texture)
            {
                offset = OffsetOn(part!, rise: 0);
                opacity = texture.Opacity;
                layer = "middle";
            }
            else
            {
                Point pan = view.Middle - _match.Frame.Middle;
                offset = part is null ? Shares.ScaleBy(pan, decor["parallax"].Number) : OffsetOn(part, part.Pose.Rise);
                opacity = decor["opacity"].Number;
                layer = decor["layer"].Text;
            }

            long angle = part?.Pose.Angle ?? 0;
            _mesh.BeginPiece(view, offset, angle);
            source.Drawing?.Draw(_mesh, _match.Tick);
            return new ArtPiece(source.Behaviour, layer) { Part = part, Offset = offset, Angle = angle, Opacity = opacity, Triangles = _mesh.Piece };
        }

        /// <summary>Adds each part's texture. A part that several name has the last of them.</summary>
        private void AddTextures()
        {
            var textureByPart = new Dictionary<string, BoundBehaviour>();
            foreach (BoundBehaviour texture in _match.World.Played.Having("texture"))
            {
                foreach (Value id in texture.Slots["parts"].Items)
                {
                    textureByPart[id.Text] = texture;
                }
            }

            foreach (MapBlock part in _match.MapBlocks.Where(IsPart))
            {
                if (textureByPart.TryGetValue(part.Id, out BoundBehaviour? texture))
                {
                    _sources.Add(new Source(texture, part, new PartTexture(part, new ImageFill(texture.Slots, SheetOf(texture.Slots)))));
                }
            }
        }

        private void AddDecor(Block block)
        {
            MapBlock? part = _match.Find(block.Slots("decor")["on"].Text);
            if (part is not null && !IsPart(part))
            {
                part = null;
            }

            int countBefore = _sources.Count;
            foreach (BoundBehaviour behaviour in block.Behaviours)
            {
                IDrawing? drawing = DrawingOf(behaviour);
                if (drawing is not null || DrawnByGame.Contains(behaviour.Name))
                {
                    _sources.Add(new Source(behaviour, part, drawing));
                }
            }

            // A block of the game's own may have no look that the profile knows. The game still needs its place.
            if (_sources.Count == countBefore)
            {
                _sources.Add(new Source(block.Behaviour("decor")!, part, null));
            }
        }

        private static bool IsPart(MapBlock block) => !block.Static.Shape.IsEmpty;

        private IDrawing? DrawingOf(BoundBehaviour behaviour) => behaviour.Name switch
        {
            "mural" => new Mural(behaviour.Slots, new ImageFill(behaviour.Slots, SheetOf(behaviour.Slots))),
            "tiling" => new TileLayer(behaviour.Slots, SheetOf(behaviour.Slots)),
            "circle" => new Ring(behaviour.Slots),
            _ => null,
        };

        private TileSheet SheetOf(Value slots) => new(slots, slots["image"].IsNone ? default : _imageSize(slots["image"].Text));

        /// <summary>What gives one piece on every read.</summary>
        private sealed class Source
        {
            public Source(BoundBehaviour behaviour, MapBlock? part, IDrawing? drawing)
            {
                Behaviour = behaviour;
                Part = part;
                Drawing = drawing;
            }

            public BoundBehaviour Behaviour { get; }

            public MapBlock? Part { get; }

            public IDrawing? Drawing { get; }
        }
    }
}
