using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>Looks up items in the adopted list. It is empty if no list is adopted. Thread-safe.</summary>
    internal sealed class ContentList
    {
        private readonly List<byte[]> _unparsedPages = new();
        private readonly Dictionary<string, Entry?> _entries = new();

        public ContentList(AdoptedList? adopted, StoreFiles files)
        {
            Adopted = adopted;
            if (adopted is null)
            {
                return;
            }

            AddEntries(adopted.Excerpt);
            RequiredItems = adopted.Excerpt.Where(pair => pair.Value.IsRequired).Select(pair => pair.Key).ToList();
            foreach (ListFile page in adopted.Pages)
            {
                byte[]? bytes = files.Read(page.Path);
                if (bytes is null)
                {
                    HasMissingPages = true;
                }
                else
                {
                    _unparsedPages.Add(bytes);
                }
            }
        }

        public AdoptedList? Adopted { get; }

        public IReadOnlyList<string> RequiredItems { get; } = Array.Empty<string>();

        /// <summary>A damaged page hides at most its own items, until a check fetches it again.</summary>
        public bool HasMissingPages { get; }

        public bool IsComplete => Adopted is not null && !HasMissingPages;

        /// <summary>Returns an item's entry, or null if the list has none.</summary>
        public Entry? Find(string item)
        {
            lock (_entries)
            {
                if (!_entries.ContainsKey(item))
                {
                    ParsePagesThatMayList(item);
                    _entries.TryAdd(item, null);
                }

                return _entries[item];
            }
        }

        /// <summary>Returns all offers of an item, best first.</summary>
        public IReadOnlyList<Offer> Offers(string item) => Find(item)?.Offers ?? Array.Empty<Offer>();

        public bool HasOffer(string item, string pack) => Offers(item).Any(offer => offer.Pack == pack);

        /// <summary>Returns whether the list offers this pack for the item, other than as a preload.</summary>
        public bool HasStartedOffer(string item, string pack) => Offers(item).Any(offer => offer.Pack == pack && !offer.IsPreload);

        /// <summary>Parses the pages that spell out the item's name, or have an escape that could hide it.</summary>
        private void ParsePagesThatMayList(string item)
        {
            byte[] name = Encoding.UTF8.GetBytes($"\"{item}\"");
            foreach (byte[] page in _unparsedPages.ToList())
            {
                if (page.AsSpan().IndexOf(name) >= 0 || page.AsSpan().IndexOf((byte)'\\') >= 0)
                {
                    _unparsedPages.Remove(page);
                    AddEntries(ListFile.ReadPage(page));
                }
            }
        }

        private void AddEntries(IReadOnlyDictionary<string, Entry> entries)
        {
            foreach ((string item, Entry entry) in entries)
            {
                _entries.TryAdd(item, entry);
            }
        }
    }
}
