using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>Turns the runtime's whole numbers into the floats that drawing uses. No float ever goes back.</summary>
    internal static class Conversions
    {
        public static Vector2 ToVector(this Point point) => new(point.X, point.Y);

        public static Vector2[] ToVectors(this IEnumerable<Point> points) => points.Select(ToVector).ToArray();

        /// <summary>Returns a slot's list of points.</summary>
        public static Vector2[] ToVectors(this Value list) => Enumerable.Range(0, list.Count).Select(index => list[index].Point).ToVectors();

        /// <summary>Returns a plain number, such as an opacity, where 1 is the whole.</summary>
        public static float ToShare(this long plain) => (float)plain / Units.PlainOne;

        public static float ToTurns(this long angle) => (float)angle / Units.Turn;

        /// <summary>Returns a slot's colour, or this one if the slot is left out.</summary>
        public static Paint ColourOr(this Value slot, Paint otherwise) => slot.IsNone ? otherwise : slot.Colour;

        /// <summary>Returns a number from 0 to 1 that looks random, and is always the same for the same arguments.</summary>
        public static float Scatter(int index, int salt) => (float)(Math.Abs(Math.Sin(index * 12.9898 + salt * 78.233) * 43758.5453) % 1);

        /// <summary>Returns a value that swings between -1 and 1, once in each turn.</summary>
        public static float Wave(float turns) => MathF.Sin(turns * Polygons.RadiansPerTurn);
    }
}
