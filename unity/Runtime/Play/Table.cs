using System.Collections.Generic;
using System.Globalization;

namespace Packhouse.Play
{
    /// <summary>One table of a data pack. Each row is a record of its cells, with the profile's defaults filled in.</summary>
    public sealed class Table
    {
        private readonly Dictionary<string, Value> _rowsByKey = new();

        internal Table(Block block)
        {
            string keyColumn = block.Spec.Params.Find("rows")!.Item!.Fields.All[0].Name;
            Value[] rows = block["rows"].Items;
            foreach (Value row in rows)
            {
                Value cell = row[keyColumn];
                string key = cell.Kind == ValueKind.Number ? cell.Number.ToString(CultureInfo.InvariantCulture) : cell.Text;
                if (!_rowsByKey.TryAdd(key, row))
                {
                    throw Malformed.Because($"two rows of {block.Id} have the key \"{key}\"");
                }
            }

            Rows = System.Array.AsReadOnly(rows);
        }

        /// <summary>The rows, in the document's order.</summary>
        public IReadOnlyList<Value> Rows { get; }

        /// <summary>The row with this key, or none if there is no such row. A key that is a number is written in digits.</summary>
        public Value this[string key] => _rowsByKey.TryGetValue(key, out Value? row) ? row : Value.None;
    }
}
