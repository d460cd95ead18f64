using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>The packs that a room may use. Two members may wear two revisions of one skin. It is immutable.</summary>
    public sealed class RoomTable
    {
        private readonly SortedDictionary<string, string> _packs = new(StringComparer.Ordinal);

        /// <summary>Makes a table from pairs of an item and a pack hash, such as <see cref="CheckResult.Items"/>.</summary>
        /// <exception cref="ArgumentException">A pair is not an item and a hash.</exception>
        public RoomTable(IEnumerable<KeyValuePair<string, string>> items)
        {
            foreach ((string item, string pack) in items)
            {
                _packs[TextRule.Hash.CheckArgument(pack, nameof(items))] = TextRule.Item.CheckArgument(item, nameof(items));
            }
        }

        /// <summary>The item of each pack, by pack hash, in order of hash.</summary>
        public IReadOnlyDictionary<string, string> Packs => _packs;

        /// <summary>The pack-set hash, which is equal for two tables of the same packs.</summary>
        public string Hash => Hashes.Of(string.Concat(_packs.Keys.Select(pack => pack + "\n")));

        /// <summary>Reads a table that another phone sent.</summary>
        /// <exception cref="InvalidContentException">It is malformed, or its hash is not that of its packs.</exception>
        public static RoomTable Parse(string json)
        {
            var fields = Fields.Parse(Encoding.UTF8.GetBytes(json), "the table");
            RoomTable table = OfPacks(fields.Map("packs", TextRule.Hash, (packs, pack) => packs.Text(pack, TextRule.Item)));
            if (fields.Text("hash", TextRule.Hash) != table.Hash)
            {
                throw fields.Malformed("hash", "the pack-set hash of its packs");
            }

            return table;
        }

        /// <summary>Returns the message to send to the room's other phones.</summary>
        public string ToJson() =>
            new JsonMembers { { "packs", JsonValue.Of(_packs, item => JsonValue.Of(item)) }, { "hash", Hash } }.ToJson().ToString();

        internal static RoomTable OfPacks(IEnumerable<KeyValuePair<string, string>> itemByPack) =>
            new(itemByPack.Select(pair => new KeyValuePair<string, string>(pair.Value, pair.Key)));
    }
}
