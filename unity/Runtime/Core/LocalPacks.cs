using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Plays the files that <c>studio pack --out</c> wrote, with no registry. It is for the editor: nothing here is signed.</summary>
    /// <remarks>
    /// Each call reads the folder again, so a pack that is rebuilt shows at its next load. Of an item's packs, the one that was
    /// written last is played. Nothing is downloaded, reported or removed.
    /// </remarks>
    public sealed class LocalPacks : IPackSource
    {
        private readonly string _folder;
        private readonly DeviceInfo _device;

        /// <summary>Names the folder. It does not touch the disk.</summary>
        /// <param name="folder">The folder that was given as <c>--out</c>.</param>
        /// <param name="device">Its platform chooses the assets, and a pack that needs more than its api is not played.</param>
        public LocalPacks(string folder, DeviceInfo device)
        {
            _folder = Path.GetFullPath(folder);
            _device = device ?? throw new ArgumentNullException(nameof(device));
        }

        /// <summary>Reads the folder. The status is <see cref="CheckStatus.Waiting"/> if a pack in it, or a wanted item, cannot be played.</summary>
        /// <inheritdoc/>
        public Task<CheckResult> SplashAsync(
            IEnumerable<string>? want = null, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default)
        {
            List<string> wanted = TextRule.Item.CheckArguments(want, nameof(want));
            return Task.Run(() => Scan(wanted), cancellation);
        }

        /// <inheritdoc cref="SplashAsync"/>
        public Task<CheckResult> FetchAsync(
            IEnumerable<string> items, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default) =>
            SplashAsync(items, progress, cancellation);

        /// <summary>Returns 0, since every file is here.</summary>
        public Task<long> GetSplashSizeAsync(IEnumerable<string>? want = null, CancellationToken cancellation = default)
        {
            TextRule.Item.CheckArguments(want, nameof(want));
            return Task.FromResult(0L);
        }

        /// <summary>Returns 0, since every file is here.</summary>
        public Task<long> GetDownloadSizeAsync(IEnumerable<string> items, CancellationToken cancellation = default) =>
            GetSplashSizeAsync(items, cancellation);

        /// <inheritdoc/>
        public Task<IReadOnlyDictionary<string, string>> GetItemsAsync(CancellationToken cancellation = default) =>
            Task.Run(() => Scan(new List<string>()).Items, cancellation);

        /// <inheritdoc/>
        public Task<PackHandle> LoadAsync(string item, CancellationToken cancellation = default)
        {
            TextRule.Item.CheckArgument(item, nameof(item));
            return Task.Run(Open, cancellation);

            PackHandle Open()
            {
                Pack pack = new LocalFolder(_folder, _device).Open(item);
                return new PackHandle(pack, recordOutcome: _ => Task.CompletedTask, release: () => { });
            }
        }

        /// <summary>Returns 0, since the folder is the author's.</summary>
        public Task<long> ClearUnusedAsync(CancellationToken cancellation = default) => Task.FromResult(0L);

        /// <summary>Does nothing, since no file stays open.</summary>
        public void Dispose()
        {
        }

        private CheckResult Scan(List<string> wanted)
        {
            var folder = new LocalFolder(_folder, _device);
            var problems = new List<string>(folder.Problems);
            var items = new SortedDictionary<string, string>(StringComparer.Ordinal);
            foreach (string item in folder.Items.Concat(wanted).Distinct())
            {
                try
                {
                    items[item] = folder.Open(item).Hash;
                }
                catch (NotPlayableException error)
                {
                    problems.Add(error.Message);
                }
            }

            return new CheckResult(problems.Count == 0 ? CheckStatus.Current : CheckStatus.Waiting, items, formulas: true, problems);
        }
    }
}
