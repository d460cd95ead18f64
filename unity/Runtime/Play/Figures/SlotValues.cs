namespace Packhouse.Play.Figures
{
    /// <summary>Reads slots that may be left out, giving null for those that are.</summary>
    internal static class SlotValues
    {
        public static string? TextOrNull(this Value value) => value.IsNone ? null : value.Text;

        public static Colour? ColourOrNull(this Value value) => value.IsNone ? null : value.Colour;

        public static long? NumberOrNull(this Value value) => value.IsNone ? null : value.Fallback;

        public static Track? TrackOrNull(this Value value) => value.Count == 0 ? null : new Track(value);
    }
}
