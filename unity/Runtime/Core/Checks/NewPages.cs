using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>Stores and checks the pages of a list that the phone is about to adopt.</summary>
    /// <remarks>A page that the adopted list has too was checked then, and is seldom parsed again.</remarks>
    internal sealed class NewPages
    {
        private readonly App _app;
        private readonly Downloads _downloads;
        private readonly HashSet<string> _storedItems;
        private readonly ConcurrentDictionary<string, bool> _listedItems = new();
        private readonly ConcurrentDictionary<ListFile, List<KeyValuePair<string, Entry>>> _excerptByPage = new();

        public NewPages(App app, Downloads downloads, HashSet<string> storedItems)
        {
            _app = app;
            _downloads = downloads;
            _storedItems = storedItems;
        }

        /// <summary>Stores and checks the pages. Returns the entries of the required items and the stored ones.</summary>
        /// <param name="pages">The new list's pages.</param>
        /// <param name="old">The adopted list, if the store has all its pages.</param>
        public async Task<Dictionary<string, Entry>> FetchAsync(List<ListFile> pages, AdoptedList? old)
        {
            var oldHashes = new HashSet<string>(old?.Pages.Select(page => page.Hash) ?? Enumerable.Empty<string>());
            var newHashes = new HashSet<string>(pages.Select(page => page.Hash));
            if (old is null || newHashes.Count < pages.Count || !_storedItems.All(old.Excerpt.ContainsKey))
            {
                await FetchPagesAsync(pages);
                return CollectExcerpt(pages);
            }

            List<ListFile> gone = old.Pages.Where(page => !newHashes.Contains(page.Hash)).ToList();
            List<ListFile> come = pages.Where(page => !oldHashes.Contains(page.Hash)).ToList();
            Dictionary<string, Entry>? changed = await FetchChangedEntriesAsync(gone, come);
            if (changed is not null)
            {
                return UpdateExcerpt(old.Excerpt, new HashSet<string>(changed.Keys), new(changed.Where(BelongsInExcerpt)));
            }

            await FetchPagesAsync(come);

            // With no new item, none can be on a kept page too.
            HashSet<string>? itemsGone = ReadItems(gone);
            if (itemsGone is not null && itemsGone.IsSupersetOf(_listedItems.Keys))
            {
                return UpdateExcerpt(old.Excerpt, itemsGone, CollectExcerpt(pages));
            }

            await FetchPagesAsync(pages.Where(page => oldHashes.Contains(page.Hash)));
            return CollectExcerpt(pages);
        }

        /// <summary>Stores the new pages, and checks only their changed entries. Returns those, or null if an item has come or gone.</summary>
        private async Task<Dictionary<string, Entry>?> FetchChangedEntriesAsync(List<ListFile> gone, List<ListFile> come)
        {
            if (gone.Count != come.Count)
            {
                return null;
            }

            // An item keeps its page, so the pages pair up in order.
            var changes = new Dictionary<string, Entry>?[come.Count];
            await Tasks.ForEachAsync(Enumerable.Range(0, come.Count).ToList(), _app.Limits.Connections, async index =>
            {
                byte[] newPage = await FetchBytesAsync(come[index]);
                byte[]? oldPage = _app.Store.Files.Read(gone[index].Path);
                changes[index] = oldPage is null ? null : PageChanges.Find(oldPage, newPage);
            });
            if (changes.Contains(null))
            {
                return null;
            }

            return new Dictionary<string, Entry>(changes.SelectMany(entries => entries!));
        }

        private async Task<byte[]> FetchBytesAsync(ListFile page)
        {
            await _downloads.FetchIntoStoreAsync(page.Path, page.Size);
            return _app.Store.Files.Read(page.Path) ?? throw new IOException($"{page.Path} was removed from the store");
        }

        private Task FetchPagesAsync(IEnumerable<ListFile> pages) =>
            Tasks.ForEachAsync(pages.ToList(), _app.Limits.Connections, FetchPageAsync);

        private async Task FetchPageAsync(ListFile page)
        {
            Dictionary<string, Entry> entries = ListFile.ReadPage(await FetchBytesAsync(page));
            if (!entries.Keys.All(item => _listedItems.TryAdd(item, true)))
            {
                throw new InvalidContentException("the content list has an item on two pages");
            }

            _excerptByPage[page] = entries.Where(BelongsInExcerpt).ToList();
        }

        private bool BelongsInExcerpt(KeyValuePair<string, Entry> pair) => pair.Value.IsRequired || _storedItems.Contains(pair.Key);

        /// <summary>Returns the items on stored pages, or null if another check has just removed one of them.</summary>
        private HashSet<string>? ReadItems(IEnumerable<ListFile> pages)
        {
            var items = new HashSet<string>();
            foreach (ListFile page in pages)
            {
                byte[]? bytes = _app.Store.Files.Read(page.Path);
                if (bytes is null)
                {
                    return null;
                }

                items.UnionWith(Fields.ParseFormat1(bytes, "a page of the content list").Child("items").Json.AsMap().Keys);
            }

            return items;
        }

        /// <summary>Returns the excerpt of those of the pages that have been fetched, in their order.</summary>
        private Dictionary<string, Entry> CollectExcerpt(List<ListFile> pages) =>
            new(pages.Where(_excerptByPage.ContainsKey).SelectMany(page => _excerptByPage[page]));

        private Dictionary<string, Entry> UpdateExcerpt(
            IReadOnlyDictionary<string, Entry> old, HashSet<string> itemsGone, Dictionary<string, Entry> changed)
        {
            var excerpt = new Dictionary<string, Entry>();
            foreach (KeyValuePair<string, Entry> pair in old)
            {
                if (changed.ContainsKey(pair.Key) || (!itemsGone.Contains(pair.Key) && BelongsInExcerpt(pair)))
                {
                    excerpt.Add(pair.Key, pair.Value);
                }
            }

            foreach ((string item, Entry entry) in changed)
            {
                excerpt[item] = entry;
            }

            return excerpt;
        }
    }
}
