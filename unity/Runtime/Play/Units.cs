namespace Packhouse.Play
{
    /// <summary>The whole units in which packs and the runtime keep every quantity.</summary>
    public static class Units
    {
        /// <summary>Ticks in a second.</summary>
        public const int TicksPerSecond = 60;

        /// <summary>Millimetres in a metre.</summary>
        public const int Metre = 1000;

        /// <summary>Steps of angle in a whole turn. Angles run anticlockwise from +x.</summary>
        public const int Turn = 65536;

        /// <summary>The stored value of the plain number 1, such as full volume or certain odds.</summary>
        public const int PlainOne = 10000;
    }
}
