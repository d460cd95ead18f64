namespace Packhouse.Play.Figures
{
    /// <summary>Arithmetic on angles, in steps of which <see cref="Units.Turn"/> make a turn.</summary>
    internal static class Angles
    {
        // Entry N is the sine, with 60 bits of fraction, of half a step above the angle N.
        private static readonly long[] HalfStepSines = BuildHalfStepSines();

        /// <summary>Returns the same direction as an angle from minus half a turn to just under half a turn.</summary>
        public static long Wrap(long angle) => ((angle + Trig.HalfTurn) & (Units.Turn - 1)) - Trig.HalfTurn;

        /// <summary>Returns an angle turned a share of the way to another, by the shorter way round.</summary>
        public static long Blend(long start, long end, long share) =>
            share >= Shares.Whole ? end : start + Shares.ScaleBy(Wrap(end - start), share);

        /// <summary>Returns the direction of a vector: above minus half a turn, and up to half a turn.</summary>
        public static long Atan2(long y, long x)
        {
            long across = Fixed.Abs(x);
            long up = Fixed.Abs(y);
            long angle = up <= across ? OfSlope(up, across) : Trig.QuarterTurn - OfSlope(across, up);
            if (x < 0)
            {
                angle = Trig.HalfTurn - angle;
            }

            return y < 0 && angle != Trig.HalfTurn ? -angle : angle;
        }

        /// <summary>Returns the whole angle nearest to a slope of at most 1: the first whose next half step is as steep.</summary>
        private static long OfSlope(long rise, long run)
        {
            int low = 0;
            int high = Trig.EighthTurn;
            while (low < high)
            {
                int angle = (low + high) / 2;
                long sine = HalfStepSines[angle];
                long cosine = HalfStepSines[Trig.QuarterTurn - 1 - angle];
                if (WideProduct.Of(sine, run).IsAtLeast(WideProduct.Of(rise, cosine)))
                {
                    high = angle;
                }
                else
                {
                    low = angle + 1;
                }
            }

            return low;
        }

        private static long[] BuildHalfStepSines()
        {
            var sines = new long[Trig.QuarterTurn];
            for (int angle = 0; angle < sines.Length; angle++)
            {
                sines[angle] = Trig.PreciseSine(2 * angle + 1);
            }

            return sines;
        }
    }
}
