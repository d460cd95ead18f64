namespace Packhouse.Play
{
    /// <summary>Sines and cosines in Q16.16, from a table. <c>Math.Sin</c> differs in its last bit between runtimes.</summary>
    internal static class Trig
    {
        public const int HalfTurn = Units.Turn / 2;
        public const int QuarterTurn = Units.Turn / 4;
        public const int EighthTurn = Units.Turn / 8;

        private const int FractionBits = 60;

        // Pi, with FractionBits bits of fraction.
        private const long Pi = 0x3243F6A8885A308D;

        private static readonly int[] QuarterSine = BuildQuarterSine();

        public static long Sin(long angle)
        {
            int withinHalf = (int)(angle & (HalfTurn - 1));
            int sine = QuarterSine[withinHalf > QuarterTurn ? HalfTurn - withinHalf : withinHalf];
            return (angle & HalfTurn) == 0 ? sine : -sine;
        }

        public static long Cos(long angle) => Sin(angle + QuarterTurn);

        /// <summary>Returns a point turned anticlockwise about the origin.</summary>
        public static Point Rotate(long x, long y, long angle)
        {
            long sine = Sin(angle);
            long cosine = Cos(angle);
            return new Point(Fixed.Round(x * cosine - y * sine), Fixed.Round(x * sine + y * cosine));
        }

        /// <summary>Returns a sine with 60 bits of fraction, by its Taylor series. The angle is in half steps, up to a quarter turn.</summary>
        public static long PreciseSine(long halfSteps)
        {
            long radians = WideProduct.Of(Pi, halfSteps).ShiftRight(16);
            long square = WideProduct.Of(radians, radians).ShiftRight(FractionBits);
            long total = 0;
            long term = radians;
            for (int power = 1; term != 0; power += 2)
            {
                total += power % 4 == 1 ? term : -term;
                term = WideProduct.Of(term, square).ShiftRight(FractionBits) / ((power + 1) * (power + 2));
            }

            return total;
        }

        private static int[] BuildQuarterSine()
        {
            const int DroppedBits = FractionBits - 16;
            var sines = new int[QuarterTurn + 1];
            for (int angle = 0; angle < sines.Length; angle++)
            {
                sines[angle] = (int)((PreciseSine(2 * angle) + (1L << (DroppedBits - 1))) >> DroppedBits);
            }

            return sines;
        }
    }
}
