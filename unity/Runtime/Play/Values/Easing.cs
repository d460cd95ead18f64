namespace Packhouse.Play
{
    /// <summary>How a value moves into a keyframe.</summary>
    internal enum Ease
    {
        Linear,
        Step,
        In,
        Out,
        InOut,
    }

    internal static class Easing
    {
        private static readonly string[] Names = { "linear", "step", "in", "out", "inOut" };

        /// <summary>Returns the ease that a value names. One that is left out is linear.</summary>
        public static Ease Of(Value name) => name.IsNone ? Ease.Linear : (Ease)Malformed.IndexOf(name.Text, Names);

        /// <summary>Converts the share of the time that has passed to the share of the way. Both are Q16.16.</summary>
        public static long Apply(this Ease ease, long time) => ease switch
        {
            Ease.Step => Fixed.Step(Fixed.One, time),
            Ease.In => Fixed.Mul(time, time),
            Ease.Out => Fixed.One - Fixed.Mul(Fixed.One - time, Fixed.One - time),
            Ease.InOut => Fixed.Mul(Fixed.Mul(time, time), 3 * Fixed.One - 2 * time),
            _ => time,
        };
    }
}
