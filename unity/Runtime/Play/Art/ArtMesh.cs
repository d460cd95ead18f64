using System;
using System.Numerics;
using Packhouse.Play.Figures;

namespace Packhouse.Play
{
    /// <summary>Collects the triangles of every piece in one read, and knows what of the present piece is in view.</summary>
    internal sealed class ArtMesh
    {
        private readonly ReusedList<ArtVertex> _vertices = new(1024);

        // A box that two lines have cut has at most six corners.
        private readonly Vector2[] _corners = new Vector2[6];
        private readonly Vector2[] _cutCorners = new Vector2[6];
        private int _first;
        private Box _view;
        private Matrix3x2 _pieceToMap;
        private Matrix3x2 _toPiece;

        /// <summary>The triangles of the present piece.</summary>
        public ReadOnlyItems<ArtVertex> Piece => _vertices.From(_first);

        /// <summary>A box around the view, in the coordinates that are being drawn in.</summary>
        public Area Visible { get; private set; }

        public static double ToRadians(long angle) => 2 * Math.PI * (angle % Units.Turn) / Units.Turn;

        public void Clear() => _vertices.Clear();

        /// <summary>Starts a piece that the game will turn by an angle, and then move by an offset.</summary>
        public void BeginPiece(in Box view, Point offset, long angle)
        {
            _first = _vertices.Count;
            _view = view;
            _pieceToMap = Matrix3x2.CreateRotation((float)ToRadians(angle)) * Matrix3x2.CreateTranslation(offset.X, offset.Y);
            Place(Matrix3x2.Identity);
        }

        /// <summary>Sets how all that is added to this piece from now on is turned, mirrored and moved.</summary>
        public void Place(Matrix3x2 toPiece)
        {
            _toPiece = toPiece;
            Matrix3x2.Invert(toPiece * _pieceToMap, out Matrix3x2 fromMap);
            Vector2 middle = Vector2.Transform(new Vector2(_view.Middle.X, _view.Middle.Y), fromMap);
            double reachX = (Math.Abs(fromMap.M11) * _view.Width + Math.Abs(fromMap.M21) * _view.Height) / 2;
            double reachY = (Math.Abs(fromMap.M12) * _view.Width + Math.Abs(fromMap.M22) * _view.Height) / 2;
            Visible = new Area(middle.X - reachX, middle.Y - reachY, middle.X + reachX, middle.Y + reachY);
        }

        /// <summary>Adds one corner of a triangle.</summary>
        public void Add(double x, double y, double u = 0, double v = 0)
        {
            Vector2 placed = Vector2.Transform(new Vector2((float)x, (float)y), _toPiece);
            _vertices.Add(new ArtVertex(placed.X, placed.Y, (float)Math.Clamp(u, 0, 1), (float)Math.Clamp(v, 0, 1)));
        }

        /// <summary>Adds what shows of one copy of an image.</summary>
        /// <param name="copy">Where the whole copy lies.</param>
        /// <param name="source">What it is a copy of, in shares of the image from its top left corner.</param>
        /// <param name="shown">The part of the copy to keep.</param>
        /// <param name="slab">If given, only what lies between its top and its bottom is kept.</param>
        public void AddCopy(in Area copy, in Area source, in Area shown, Slab? slab)
        {
            _corners[0] = new Vector2((float)shown.X0, (float)shown.Y1);
            _corners[1] = new Vector2((float)shown.X1, (float)shown.Y1);
            _corners[2] = new Vector2((float)shown.X1, (float)shown.Y0);
            _corners[3] = new Vector2((float)shown.X0, (float)shown.Y0);
            int count = 4;
            if (slab is not null)
            {
                count = KeepRightOf(new Point(slab.X0, slab.Top0), new Point(slab.X1, slab.Top1), _corners, count, _cutCorners);
                count = KeepRightOf(new Point(slab.X1, slab.Bottom1), new Point(slab.X0, slab.Bottom0), _cutCorners, count, _corners);
            }

            for (int index = 2; index < count; index++)
            {
                AddCorner(_corners[0], copy, source);
                AddCorner(_corners[index - 1], copy, source);
                AddCorner(_corners[index], copy, source);
            }
        }

        /// <summary>Cuts a convex outline along a line, writes what is on the line's right, and returns how many corners that has.</summary>
        private static int KeepRightOf(Point start, Point end, Vector2[] corners, int count, Vector2[] kept)
        {
            int keptCount = 0;
            for (int index = 0; index < count; index++)
            {
                Vector2 corner = corners[index];
                Vector2 next = corners[(index + 1) % count];
                double side = SideOf(start, end, corner);
                double nextSide = SideOf(start, end, next);
                // Rounding can bend a sliver so that the line seems to cross it more than twice.
                if (side <= 0 && keptCount < kept.Length)
                {
                    kept[keptCount++] = corner;
                }

                if (side * nextSide < 0 && keptCount < kept.Length)
                {
                    kept[keptCount++] = Vector2.Lerp(corner, next, (float)(side / (side - nextSide)));
                }
            }

            return keptCount;
        }

        /// <summary>Returns a number that is positive for a point on the left of a line, and negative on its right.</summary>
        private static double SideOf(Point start, Point end, Vector2 point) =>
            (end.X - start.X) * ((double)point.Y - start.Y) - (end.Y - start.Y) * ((double)point.X - start.X);

        private void AddCorner(Vector2 corner, in Area copy, in Area source)
        {
            double across = (corner.X - copy.X0) / copy.Width;
            double down = (copy.Y1 - corner.Y) / copy.Height;
            Add(corner.X, corner.Y, source.X0 + across * source.Width, source.Y0 + down * source.Height);
        }
    }
}
