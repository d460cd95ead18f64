using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The kinds of <see cref="Value"/>.</summary>
    public enum ValueKind
    {
        /// <summary>An optional value that is left out.</summary>
        None,

        /// <summary>An integer, or a quantity in its <see cref="Units"/>.</summary>
        Number,

        /// <summary>True or false.</summary>
        Flag,

        /// <summary>A text, an enum's value, a reference, an asset's name or a colour.</summary>
        Text,

        /// <summary>A list, a point, or keyframes.</summary>
        List,

        /// <summary>Named fields: a record, a union with its tag, or one keyframe.</summary>
        Record,
    }

    /// <summary>The value of a parameter or a slot, with the profile's defaults filled in.</summary>
    /// <remarks>
    /// Reading it allocates nothing. A field that it lacks is <see cref="ValueKind.None"/>, and reading it as another kind gives
    /// zero, false or empty text. So no pack can make a game's drawing code throw.
    /// </remarks>
    public sealed class Value
    {
        internal static readonly Value None = new(ValueKind.None);

        private long _number;
        private Value[] _items = Array.Empty<Value>();
        private Dictionary<string, Value>? _fields;

        private Value(ValueKind kind) => Kind = kind;

        /// <summary>The kind of this value.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it is left out.</summary>
        public bool IsNone => Kind == ValueKind.None;

        /// <summary>The number. For a formula, it is the result on the present tick.</summary>
        public long Number => Formula is null ? _number : Formula.Current;

        /// <summary>The flag.</summary>
        public bool Flag { get; private set; }

        /// <summary>The text.</summary>
        public string Text { get; private set; } = "";

        /// <summary>The colour that the text stands for.</summary>
        public Colour Colour { get; private set; }

        /// <summary>The point that a list of two numbers stands for.</summary>
        public Point Point => _items.Length == 2 ? new Point(_items[0].Number, _items[1].Number) : default;

        /// <summary>The number of a list's items.</summary>
        public int Count => _items.Length;

        /// <summary>The names of a record's fields.</summary>
        public IEnumerable<string> Names => _fields?.Keys ?? Enumerable.Empty<string>();

        internal Value[] Items => _items;

        internal bool IsColour { get; private set; }

        /// <summary>The formula that gives the number, if one does.</summary>
        internal Formula? Formula { get; private set; }

        /// <summary>Whether there is a formula in it, at any depth.</summary>
        internal bool HasFormula { get; private set; }

        /// <summary>The number with formulas off.</summary>
        internal long Fallback => Formula is null ? _number : Formula.Fallback;

        /// <summary>Whether its items are one value for each gore level. Only a <see cref="Content"/>'s own blocks have such values.</summary>
        internal bool IsByGore { get; private set; }

        /// <summary>An item of a list, or none if there is no such item.</summary>
        public Value this[int index] => (uint)index < (uint)_items.Length ? _items[index] : None;

        /// <summary>A field of a record, or none if there is no such field.</summary>
        public Value this[string name] => _fields is not null && _fields.TryGetValue(name, out Value? field) ? field : None;

        internal static Value Of(long number) => new(ValueKind.Number) { _number = number };

        internal static Value Of(bool flag) => new(ValueKind.Flag) { Flag = flag };

        internal static Value Of(string text)
        {
            bool isColour = Colour.TryParse(text, out Colour colour);
            return new Value(ValueKind.Text) { Text = text, IsColour = isColour, Colour = isColour ? colour : default };
        }

        internal static Value Of(Formula formula) => new(ValueKind.Number) { Formula = formula, HasFormula = true };

        internal static Value Of(Value[] items) => new(ValueKind.List) { _items = items, HasFormula = items.Any(item => item.HasFormula) };

        internal static Value Of(Dictionary<string, Value> fields) =>
            new(ValueKind.Record) { _fields = fields, HasFormula = fields.Values.Any(field => field.HasFormula) };

        internal static Value ByGore(Value[] levels)
        {
            Value value = Of(levels);
            value.IsByGore = true;
            return value;
        }

        /// <summary>Converts JSON that has no formula and no declaration, such as a profile's constant.</summary>
        internal static Value Of(JsonValue? json) => json?.Kind switch
        {
            null or JsonKind.Null => None,
            JsonKind.Flag => Of(json.AsFlag()),
            JsonKind.Text => Of(json.AsText()),
            JsonKind.List => Of(json.AsList().Select(Of).ToArray()),
            JsonKind.Map => Of(json.AsMap().ToDictionary(field => field.Key, field => Of(field.Value))),
            _ => Of(json.AsInteger()),
        };

        /// <summary>Returns the number at any tick.</summary>
        internal long At(long tick) => Formula is null ? _number : Formula.At(tick);

        /// <summary>Returns its value for each gore level if it has those, and otherwise only itself.</summary>
        internal Value[] AtEachGore() => IsByGore ? _items : new[] { this };

        internal Value AtGore(GoreLevel gore) => Resolve(gore, leaf => leaf);

        /// <summary>Returns the value at one gore level, with <paramref name="change"/> applied to all in it that is not a container.</summary>
        internal Value Resolve(GoreLevel gore, Func<Value, Value> change)
        {
            if (IsByGore)
            {
                return _items[(int)gore].Resolve(gore, change);
            }

            return Kind switch
            {
                ValueKind.List => Of(Array.ConvertAll(_items, item => item.Resolve(gore, change))),
                ValueKind.Record => Of(_fields!.ToDictionary(field => field.Key, field => field.Value.Resolve(gore, change))),
                _ => change(this),
            };
        }
    }
}
