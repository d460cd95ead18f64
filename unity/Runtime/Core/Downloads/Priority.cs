namespace Packhouse
{
    /// <summary>How urgently the player waits for a check. Later members go first.</summary>
    internal enum Priority
    {
        Background,

        /// <summary>A fetch or a join whose call has returned at its deadline.</summary>
        Overdue,
        Splash,
        Fetch,
        Room,
    }
}
