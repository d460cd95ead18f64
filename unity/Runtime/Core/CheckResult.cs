using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>How a check has gone. Under every status, the phone plays what its store holds.</summary>
    public enum CheckStatus
    {
        /// <summary>The newest list is adopted, and every wanted pack is here.</summary>
        Current,

        /// <summary>All is here, but by the phone's clock the head has expired: someone may be withholding newer ones.</summary>
        Stale,

        /// <summary>Something has not arrived, has no room, or could not be stored.</summary>
        Waiting,

        /// <summary>No head could be read.</summary>
        Offline,

        /// <summary>The CDN sent something that failed a check.</summary>
        Untrusted,
    }

    /// <summary>The result of a check. It is immutable.</summary>
    public sealed class CheckResult
    {
        internal CheckResult(CheckStatus status, IReadOnlyDictionary<string, string> items, bool formulas, IReadOnlyList<string> problems)
        {
            Status = status;
            Items = items;
            Formulas = formulas;
            Problems = problems;
        }

        /// <summary>How the check has gone.</summary>
        public CheckStatus Status { get; }

        /// <summary>Every item that can be played, whatever the status, with the hash of its pack.</summary>
        public IReadOnlyDictionary<string, string> Items { get; }

        /// <summary>Whether formulas are on. When they are off, the game uses each formula's <c>else</c>.</summary>
        public bool Formulas { get; }

        /// <summary>Why the status is not <see cref="CheckStatus.Current"/>, for a log.</summary>
        public IReadOnlyList<string> Problems { get; }

        /// <summary>The note for the menu to show, or null if it needs none.</summary>
        public string? Note => Status is CheckStatus.Current or CheckStatus.Stale ? null : "new content waiting";
    }
}
