using System;

namespace Packhouse
{
    /// <summary>What the editor tells the runtime, which cannot refer to it. In a player, both are null.</summary>
    internal static class EditorChoices
    {
        /// <summary>Returns the folder of local packs to play, or null to use the registry.</summary>
        public static Func<string?>? LocalFolder { get; set; }

        /// <summary>Returns the platform that the editor stands in for.</summary>
        public static Func<string>? Platform { get; set; }
    }
}
