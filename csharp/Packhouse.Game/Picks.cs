using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>The items that can be played, and the one of each kind that the player has picked.</summary>
    internal sealed class Picks
    {
        public static readonly string[] Kinds = { "map", "skin", "taunt", "film" };

        private readonly App _app;
        private readonly Dictionary<string, string> _pickByKind = new();
        private readonly ConcurrentDictionary<string, Content?> _contentByPack = new();
        private IReadOnlyDictionary<string, string> _packByItem = new Dictionary<string, string>();

        public Picks(App app)
        {
            _app = app;
        }

        public static string KindOf(string item) => item.Split('/')[0];

        /// <summary>Takes the items of a new check. A pick that is gone falls back to the first of its kind.</summary>
        public void Update(CheckResult check) => _packByItem = check.Items;

        public List<string> ItemsOf(string kind) =>
            _packByItem.Keys.Where(item => KindOf(item) == kind).OrderBy(item => item, StringComparer.Ordinal).ToList();

        /// <summary>Returns the picked item of a kind, or null if there is none to pick.</summary>
        public string? Picked(string kind)
        {
            List<string> items = ItemsOf(kind);
            return items.Find(item => item == _pickByKind.GetValueOrDefault(kind)) ?? items.FirstOrDefault();
        }

        /// <summary>Picks the next item of a kind, or with -1 the one before.</summary>
        public void Move(string kind, int step)
        {
            List<string> items = ItemsOf(kind);
            if (Picked(kind) is string picked)
            {
                _pickByKind[kind] = items[(items.IndexOf(picked) + step + items.Count) % items.Count];
            }
        }

        /// <summary>Returns the picks as a table, to take into a room.</summary>
        public RoomTable ToTable() => new(_packByItem.Where(pair => pair.Key == Picked(KindOf(pair.Key))));

        /// <summary>Loads the picked item of a kind, for the menu to show. Returns null if it cannot be played.</summary>
        public async Task<Content?> LoadAsync(string kind)
        {
            if (Picked(kind) is not string item)
            {
                return null;
            }

            string pack = _packByItem[item];
            if (!_contentByPack.TryGetValue(pack, out Content? content))
            {
                try
                {
                    // This game reads every asset as it loads a pack. One that reads them later must keep the handle for as long.
                    using PackHandle handle = await _app.Phone.LoadAsync(item);
                    content = _contentByPack[pack] = await _app.TryLoadAsync(handle);
                }
                catch (NotPlayableException)
                {
                    // A check has seen it killed since the menu opened.
                }
            }

            return content;
        }
    }
}
