namespace Packhouse.Play
{
    /// <summary>Turns <c>curve</c> and <c>noise</c> behaviours into plain numbers that follow from the tick alone.</summary>
    internal static class Waveforms
    {
        public static InputReader Curve(Value slots)
        {
            var track = new Track(slots["keys"]);
            long length = track.Length;
            return slots["repeat"].Text switch
            {
                "loop" when length != 0 => tick => track.Locate(Fixed.FloorMod(tick, length)).Fallback,
                "back-and-forth" when length != 0 => tick => track.Locate(BackAndForth(tick, length)).Fallback,
                _ => tick => track.Locate(tick).Fallback,
            };
        }

        /// <summary>Returns a noise. Each value has a stream of its own, so any moment can be shown without playing up to it.</summary>
        public static InputReader Noise(Value slots, StreamName name)
        {
            long low = slots["low"].Number;
            long high = slots["high"].Number;
            long every = slots["every"].Number;
            bool isSmooth = slots["smooth"].Flag;
            return tick =>
            {
                if (every == 0)
                {
                    return Draw(0);
                }

                long number = Fixed.FloorDiv(tick, every);
                long sinceDraw = tick - number * every;
                if (sinceDraw == 0 || !isSmooth)
                {
                    return Draw(number);
                }

                long share = Ease.InOut.Apply(Fixed.ToNearest(sinceDraw * Fixed.One, every));
                return Fixed.Blend(Draw(number), Draw(number + 1), share);
            };

            long Draw(long number) => name.Then(number).Open().Between(low, high);
        }

        private static long BackAndForth(long tick, long length) => length - Fixed.Abs(Fixed.FloorMod(tick, 2 * length) - length);
    }
}
