using System.Numerics;

namespace Packhouse.Play
{
    /// <summary>Draws the behaviour <c>mural</c>: an image about a point. With no height, it keeps the proportions of its picture.</summary>
    internal sealed class Mural : IDrawing
    {
        private readonly Value _slots;
        private readonly ImageFill _fill;

        public Mural(Value slots, ImageFill fill)
        {
            _slots = slots;
            _fill = fill;
        }

        public void Draw(ArtMesh mesh, long tick)
        {
            Area pixels = _fill.PixelsAt(tick);
            if (pixels.IsEmpty)
            {
                return;
            }

            double width = _slots["width"].Number;
            double height = _slots["height"].Number;
            if (height == 0)
            {
                height = width * pixels.Height / pixels.Width;
            }

            Point centre = _slots["at"].Point;
            var mirror = Matrix3x2.CreateScale(_slots["mirrored"].Flag ? -1 : 1, 1);
            var turn = Matrix3x2.CreateRotation((float)ArtMesh.ToRadians(_slots["angle"].Number));
            mesh.Place(mirror * turn * Matrix3x2.CreateTranslation(centre.X, centre.Y));
            _fill.Fill(mesh, new Area(-width / 2, -height / 2, width / 2, height / 2), pixels);
        }
    }
}
