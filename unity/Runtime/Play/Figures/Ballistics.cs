using System;

namespace Packhouse.Play.Figures
{
    /// <summary>Works out the flight of thrown things. Speeds are in millimetres a second, and gravity in those a second.</summary>
    internal static class Ballistics
    {
        public const long Gravity = 9800;

        /// <summary>Returns how far a thing has moved, some ticks after it was thrown.</summary>
        public static Point Offset(long speedX, long speedY, long gravity, long ticks)
        {
            long fall = Fixed.FloorDiv(gravity * ticks * ticks, 2 * Units.TicksPerSecond * Units.TicksPerSecond);
            return new Point(Fixed.FloorDiv(speedX * ticks, Units.TicksPerSecond), Fixed.FloorDiv(speedY * ticks, Units.TicksPerSecond) - fall);
        }

        /// <summary>Returns how long a thrown thing takes to drop a height below its start.</summary>
        public static long TicksToFall(long height, long speedY, long gravity)
        {
            gravity = Math.Max(gravity, 1);
            long landingSpeed = Fixed.Sqrt(speedY * speedY + 2 * gravity * Math.Max(height, 0));
            return (speedY + landingSpeed) * Units.TicksPerSecond / gravity + 1;
        }
    }
}
