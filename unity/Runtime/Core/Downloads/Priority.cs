namespace Packhouse
{
    /// <summary>How urgently the player waits for a check. Later members go first.</summary>
    internal enum Priority
    {
        /// <summary>What the phone fetches ahead of need, such as a preload.</summary>
        Ahead,
        Background,

        /// <summary>A fetch or a join whose call has returned at its deadline.</summary>
        Overdue,
        Splash,
        Fetch,
        Room,
    }
}
