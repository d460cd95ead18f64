using System;
using System.Numerics;

namespace Packhouse.Play
{
    /// <summary>Draws the behaviour <c>texture</c> on one part, where the document puts that part, and cut to its outlines.</summary>
    internal sealed class PartTexture : IDrawing
    {
        // Players must be able to tell a hazard that rests from one that is on.
        private const long RestingHazardOpacity = 3_500;
        private const int DiscSides = 96;

        private readonly MapBlock _part;
        private readonly ImageFill _fill;
        private readonly bool _fadesAtRest;
        private readonly long _beams;
        private readonly Shape _written;
        private readonly Shape _risen;
        private readonly Slabs _slabs;
        private long _rise;

        public PartTexture(MapBlock part, ImageFill fill)
        {
            _part = part;
            _fill = fill;
            _fadesAtRest = part.Block.Has("hazard") && !part.Block.Has("body");
            _beams = Math.Max(part.Block.Slots("shape")["beams"].Number, 1);
            _written = ShapeToFill(part);
            _risen = _written.Copy();
            _slabs = new Slabs(part, _written, canTurn: false);
        }

        public long Opacity => _fadesAtRest && !_part.IsOn ? RestingHazardOpacity : Units.PlainOne;

        public void Draw(ArtMesh mesh, long tick)
        {
            if (_rise != _part.Pose.Rise)
            {
                _rise = _part.Pose.Rise;
                _risen.Place(_written, new BlockPose(rise: _rise), default);
                _slabs.Cut(_risen);
            }

            Area pixels = _fill.PixelsAt(tick);
            Box bounds = _risen.Bounds;
            var middle = new Vector2(bounds.Middle.X, bounds.Middle.Y);
            for (int beam = 0; beam < _beams; beam++)
            {
                mesh.Place(Matrix3x2.CreateRotation(MathF.PI * beam / _beams, middle));
                _fill.Fill(mesh, Area.Of(bounds), pixels, _slabs);
            }
        }

        /// <summary>Returns a part's shape. Of a rotor that is the first beam, and of a disc a rounder outline than play uses.</summary>
        private static Shape ShapeToFill(MapBlock part)
        {
            Value slots = part.Block.Slots("shape");
            long radius = slots["radius"].Number;
            if (!slots["at"].IsNone && radius > 0)
            {
                return new Shape(ShapeReader.Disc(slots["at"].Point, radius, DiscSides));
            }

            Shape shape = part.Static.Shape;
            return slots["beams"].Number > 1 && shape.Outlines.Length > 0 ? new Shape(shape.Outlines[0]) : shape;
        }
    }
}
