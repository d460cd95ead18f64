using System;

namespace Packhouse.Play
{
    /// <summary>Draws the behaviour <c>circle</c>: a disc or a ring, or the part of one that lies between two angles.</summary>
    internal sealed class Ring : IDrawing
    {
        private const int StepsPerTurn = 128;

        private readonly Value _slots;

        public Ring(Value slots) => _slots = slots;

        public void Draw(ArtMesh mesh, long tick)
        {
            long from = _slots["from"].Number;
            long to = _slots["to"].Number;
            double turns = Math.Min(Math.Abs((double)to - from) / Units.Turn, 1);
            int steps = (int)Math.Ceiling(turns * StepsPerTurn);
            double start = ArtMesh.ToRadians(Math.Min(from, to));
            long outer = _slots["radius"].Number;
            long thickness = _slots["thickness"].Number;
            long inner = thickness == 0 ? 0 : Math.Max(outer - thickness, 0);
            for (int step = 0; step < steps; step++)
            {
                double before = start + 2 * Math.PI * turns * step / steps;
                double after = start + 2 * Math.PI * turns * (step + 1) / steps;
                AddCorner(mesh, inner, before);
                AddCorner(mesh, outer, before);
                AddCorner(mesh, outer, after);
                if (inner > 0)
                {
                    AddCorner(mesh, inner, before);
                    AddCorner(mesh, outer, after);
                    AddCorner(mesh, inner, after);
                }
            }
        }

        private void AddCorner(ArtMesh mesh, long radius, double radians)
        {
            Point centre = _slots["at"].Point;
            mesh.Add(centre.X + radius * Math.Cos(radians), centre.Y + radius * Math.Sin(radians));
        }
    }
}
