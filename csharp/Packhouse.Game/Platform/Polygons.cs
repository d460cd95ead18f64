using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Packhouse.Game
{
    /// <summary>Makes outlines, and cuts them into the triangles that SDL draws. Angles are in turns, anticlockwise.</summary>
    internal static class Polygons
    {
        public const float RadiansPerTurn = 2 * MathF.PI;

        public static Vector2 Polar(float radius, float angle) =>
            radius * new Vector2(MathF.Cos(angle * RadiansPerTurn), MathF.Sin(angle * RadiansPerTurn));

        public static Vector2[] Arc(Vector2 centre, float radius, float from, float to, int steps)
        {
            var points = new Vector2[steps + 1];
            for (int step = 0; step <= steps; step++)
            {
                points[step] = centre + Polar(radius, from + (to - from) * step / steps);
            }

            return points;
        }

        public static Vector2[] Star(Vector2 centre, float inner, float outer, int tips, float angle)
        {
            var points = new Vector2[2 * tips];
            for (int tip = 0; tip < tips; tip++)
            {
                points[2 * tip] = centre + Polar(outer, angle + (float)tip / tips);
                points[2 * tip + 1] = centre + Polar(inner, angle + (tip + 0.5f) / tips);
            }

            return points;
        }

        /// <summary>Returns twice the area of an outline. It is negative if the outline runs clockwise.</summary>
        public static float DoubleArea(IReadOnlyList<Vector2> points)
        {
            float sum = 0;
            for (int index = 2; index < points.Count; index++)
            {
                sum += Turn(points[0], points[index - 1], points[index]);
            }

            return sum;
        }

        /// <summary>Returns triangles that fill an anticlockwise outline, as three indices each. It cuts off one corner at a time.</summary>
        public static List<int> Triangulate(IReadOnlyList<Vector2> points)
        {
            var triangles = new List<int>();
            var left = new List<int>(Enumerable.Range(0, points.Count));
            int corner = 0;
            int refused = 0;
            // An outline that crosses itself can be left with no corner to cut.
            while (left.Count >= 3 && refused < left.Count)
            {
                corner %= left.Count;
                int before = left[(corner + left.Count - 1) % left.Count];
                int after = left[(corner + 1) % left.Count];
                if (CanCut(points, left, points[before], points[left[corner]], points[after]))
                {
                    triangles.Add(before);
                    triangles.Add(left[corner]);
                    triangles.Add(after);
                    left.RemoveAt(corner);
                    refused = 0;
                }
                else
                {
                    refused++;
                }

                corner++;
            }

            return triangles;
        }

        /// <summary>Returns whether the corner at <paramref name="b"/> points outwards, and has no other corner inside it.</summary>
        private static bool CanCut(IReadOnlyList<Vector2> points, List<int> left, Vector2 a, Vector2 b, Vector2 c)
        {
            if (Turn(a, b, c) < 0)
            {
                return false;
            }

            foreach (int index in left)
            {
                Vector2 point = points[index];
                if (point != a && point != c && Turn(a, b, point) > 0 && Turn(b, c, point) > 0 && Turn(c, a, point) >= 0)
                {
                    return false;
                }
            }

            return true;
        }

        /// <summary>Returns a number that is positive if the way through three points turns left.</summary>
        private static float Turn(Vector2 a, Vector2 b, Vector2 c) => (b.X - a.X) * (c.Y - a.Y) - (b.Y - a.Y) * (c.X - a.X);
    }
}
