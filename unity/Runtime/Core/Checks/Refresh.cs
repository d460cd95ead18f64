using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Does steps 1 to 5 of a check: the head, the kills and the list. Each step saves its result at once.</summary>
    internal sealed class Refresh
    {
        // This limits the work of one check. The next check goes on from there.
        private const int MaxNewRoots = 256;

        private readonly App _app;
        private readonly Store _store;
        private readonly Downloads _downloads;

        // The head that the phone had before this check. Its lists' versions choose the patches.
        private Head? _lastHead;

        public Refresh(App app, Downloads downloads)
        {
            _app = app;
            _store = app.Store;
            _downloads = downloads;
        }

        /// <summary>Fetches and verifies the CDN's head. Returns it, or the phone's own head if that is newer.</summary>
        public async Task<Head> ReadHeadAsync(bool retry)
        {
            _lastHead = _store.State.Heads.GetValueOrDefault(_app.Config.Channel);
            byte[] bytes = await _downloads.FetchSignedAsync(CdnPaths.Head(_app.Config.HeadName), _ => retry);
            Head head;
            try
            {
                head = Trust.CheckHead(bytes, _store.State.Root, _app);
            }
            catch (InvalidContentException)
            {
                await FetchNewRootsAsync();
                head = Trust.CheckHead(bytes, _store.State.Root, _app);
            }

            if (Trust.Counts(head, _store.State.Root, _app))
            {
                _store.Update(state => state.WithHead(head));
            }

            State stored = _store.State;
            if (!stored.Heads.TryGetValue(head.Channel, out Head? newest) || !Trust.Counts(newest, stored.Root, _app))
            {
                throw new InvalidContentException($"the head (root {head.Order.Root}, seq {head.Order.Seq}) is older than the app or its root");
            }

            return newest;
        }

        public async Task ApplyKillsAsync(Head head)
        {
            Kills known = _store.State.Kills;
            if (known.Root == head.Order.Root && known.Applied == head.Kills.Hash)
            {
                return;
            }

            if (known.Packs.Count > 0 && known.Applied != head.Kills.Hash)
            {
                _downloads.Patches.ExpectList(head.Kills, ListFile.WriteKillList(known.Packs), _lastHead?.Kills);
            }

            List<string> packs = ListFile.ReadKillList(await _downloads.FetchListAsync(head.Kills));
            var kills = new Kills(new HashSet<string>(packs), head.Order.Root, head.Kills.Hash);
            _store.Update(state => state.WithKills(kills));
            _app.Evictor.RemoveEnvelopesOfKilledPacks();
        }

        /// <summary>Fetches the head's list with all of its pages, and switches to it in one write.</summary>
        public async Task AdoptListAsync(Head head)
        {
            (State before, ContentList current) = _store.Snapshot();
            if (current.IsComplete && current.Adopted?.Hash == head.Content.Hash)
            {
                return;
            }

            PatchRef? patch = null;
            if (current.Adopted is { } old && old.Hash != head.Content.Hash)
            {
                patch = _downloads.Patches.ExpectList(head.Content, ListFile.WriteContentList(old.Pages), _lastHead?.Content);
            }

            List<ListFile> pages = ListFile.ReadContentList(await _downloads.FetchListAsync(head.Content));
            var sizes = new Dictionary<string, long>();
            foreach (ListFile page in pages)
            {
                sizes[page.Path] = page.Size;
                _downloads.Patches.Expect(patch, page.Path);
            }

            using (_app.Evictor.Protect(sizes))
            {
                var newPages = new NewPages(_app, _downloads, before.StoredItems());
                Dictionary<string, Entry> excerpt = await newPages.FetchAsync(pages, current.IsComplete ? before.Adopted : null);
                var adopted = new AdoptedList(head.Channel, head.Order, head.Content.Hash, pages, excerpt);
                if (!_store.Update(state => state.WithList(adopted)))
                {
                    return;
                }
            }

            foreach (string oldPage in before.PagePaths.Except(_store.State.PagePaths))
            {
                _store.Files.Remove(oldPage);
            }
        }

        /// <summary>Follows the chain of roots to its end, because a later root may retire the key that signed the head.</summary>
        private async Task FetchNewRootsAsync()
        {
            try
            {
                for (int count = 0; count < MaxNewRoots; count++)
                {
                    Root current = _store.State.Root;
                    byte[] bytes = await _downloads.FetchSignedAsync(CdnPaths.Root(current.Number + 1), error => !error.IsMissing);
                    Root next = Trust.CheckNextRoot(bytes, current, _app);
                    _store.Update(state => state.WithRoot(next));
                }
            }
            catch (Exception error) when (error is InvalidContentException or UnavailableException { IsMissing: true })
            {
                // The chain ends at the first root that is missing or is refused.
            }
        }
    }
}
