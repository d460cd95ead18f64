namespace Packhouse
{
    /// <summary>Why a phone may not take an offer. Later versions may add reasons.</summary>
    public enum SkipReason
    {
        /// <summary>The offer needs something that this client does not know.</summary>
        UnknownNeed,

        /// <summary>The offer needs a higher api than the app's.</summary>
        NeedsNewerApp,

        /// <summary>The pack, or one that it depends on, has no files for this platform.</summary>
        NotOnPlatform,

        /// <summary>The pack, or one that it depends on, is killed.</summary>
        Killed,

        /// <summary>The game failed to load the pack, or left three loads in a row unconfirmed.</summary>
        FailedToLoad,

        /// <summary>The offer's rollout has not reached this device.</summary>
        OutsideShare,

        /// <summary>The offer's rollout is held, and this phone does not have the pack.</summary>
        OnHold,

        /// <summary>The offer is usable, but its last download in this run found no room in the store or on the disk.</summary>
        NoRoom,

        /// <summary>The offer has an audience, and what the app told the phone does not meet it.</summary>
        OutsideAudience,

        /// <summary>The offer is a preload, whose release has not started.</summary>
        NotStarted,
    }
}
