namespace Packhouse.Play
{
    /// <summary>Why a <c>look</c> block takes no part in one playing of a pack.</summary>
    internal enum Absence
    {
        /// <summary>It is shown.</summary>
        None,

        /// <summary>A condition hides it, or a block that it hangs on.</summary>
        Hidden,

        /// <summary>It is limited to other gore levels.</summary>
        OtherGore,

        /// <summary>It is left out to keep within the tier's budget, or hangs on a block that is.</summary>
        Dropped,
    }
}
