using System;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>A pack in use. Until it is disposed, no kill, pull-back or eviction takes its files away. Threads may share it.</summary>
    /// <remarks>After a failure, or three loads in a row that were neither confirmed nor failed, the phone plays the item's next offer.</remarks>
    public sealed class PackHandle : IDisposable
    {
        private readonly Func<string, Task> _recordOutcome;
        private readonly Cleanup _release;

        internal PackHandle(Pack pack, Func<string, Task> recordOutcome, Action release, Offer? offer = null)
        {
            Pack = pack;
            Revision = offer?.Revision ?? 0;
            Until = offer?.Until;
            _recordOutcome = recordOutcome;
            _release = new Cleanup(release);
        }

        /// <summary>The pack.</summary>
        public Pack Pack { get; }

        /// <summary>Which revision of the item this is. It is 0 for a local pack.</summary>
        public long Revision { get; }

        /// <summary>When the pack's release is planned to end, or null if it has no end. Only a check ends it, never the clock.</summary>
        public DateTimeOffset? Until { get; }

        /// <summary>Records that the game has loaded the pack, and reports that in the background.</summary>
        /// <returns>A task that ends once it is recorded. The game need not wait for it.</returns>
        public Task ConfirmAsync() => _recordOutcome(LoadRecord.Loaded);

        /// <summary>Records that the game could not load the pack, and reports that in the background.</summary>
        /// <inheritdoc cref="ConfirmAsync" path="/returns"/>
        public Task FailAsync() => _recordOutcome(LoadRecord.Failed);

        /// <summary>Ends the use of the pack, so that its files may be removed. It does not block, and may be called twice.</summary>
        public void Dispose() => _release.Dispose();
    }
}
