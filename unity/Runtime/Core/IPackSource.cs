using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Where a game gets its packs: a <see cref="Phone"/> in the app, or <see cref="LocalPacks"/> in the editor.</summary>
    /// <remarks>
    /// Threads may share it. No method hashes, parses or touches the disk on the caller's thread, and none throws for anything that
    /// a network, a CDN or a disk does. An item is <c>KIND/ID</c>, such as <c>map/tiny-arena</c>; any other text is an
    /// <see cref="ArgumentException"/>. Cancelling ends a task with an <see cref="OperationCanceledException"/>.
    /// </remarks>
    public interface IPackSource : IDisposable
    {
        /// <summary>Checks for new content, and fetches the required items, the owned ones and those in <paramref name="want"/>.</summary>
        /// <remarks>It ends within <see cref="Limits.SplashTimeout"/>, and leaves the rest to the background.</remarks>
        /// <param name="want">On-demand items to fetch too.</param>
        /// <param name="progress">Is told on a worker thread. A <see cref="Progress{T}"/> passes that on to the thread that made it.</param>
        /// <param name="cancellation">Stops the downloads, in the background too. What has arrived is kept, to resume from.</param>
        Task<CheckResult> SplashAsync(
            IEnumerable<string>? want = null, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default);

        /// <summary>Checks for new content, and fetches only these items, without queueing behind other downloads.</summary>
        /// <remarks>The deadline, the progress and cancelling are as for <see cref="SplashAsync"/>.</remarks>
        Task<CheckResult> FetchAsync(
            IEnumerable<string> items, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default);

        /// <summary>Returns how many bytes <see cref="SplashAsync"/> would show as its total, and fetches no pack.</summary>
        /// <remarks>
        /// It first asks the CDN for the newest list. With no answer it goes by the stored list, and with neither it returns 0.
        /// The download is smaller if the store has some of the assets, or part of a file.
        /// </remarks>
        Task<long> GetSplashSizeAsync(IEnumerable<string>? want = null, CancellationToken cancellation = default);

        /// <summary>Returns how many bytes <see cref="FetchAsync"/> would show as its total, and fetches no pack.</summary>
        /// <inheritdoc cref="GetSplashSizeAsync" path="/remarks"/>
        Task<long> GetDownloadSizeAsync(IEnumerable<string> items, CancellationToken cancellation = default);

        /// <summary>Returns every item that can be played at this moment, with the hash of its pack.</summary>
        Task<IReadOnlyDictionary<string, string>> GetItemsAsync(CancellationToken cancellation = default);

        /// <summary>Hands out an item's pack. Confirm or fail the handle, and dispose of it when the match is over.</summary>
        /// <exception cref="NotPlayableException">There is no pack of the item that may be played.</exception>
        Task<PackHandle> LoadAsync(string item, CancellationToken cancellation = default);

        /// <summary>Removes every pack that is not required, owned or in use, and unfinished downloads. Returns the bytes freed.</summary>
        Task<long> ClearUnusedAsync(CancellationToken cancellation = default);
    }
}
