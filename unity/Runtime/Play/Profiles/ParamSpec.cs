using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The declaration of a parameter, of a field of one, or of a list's items.</summary>
    internal sealed class ParamSpec
    {
        // "sim" or "look", if it differs from that of the block or the record that it is in.
        private readonly string? _effect;

        public ParamSpec(JsonValue json)
        {
            Name = json.Find("name")?.AsText() ?? "";
            Type = json["type"].AsText();
            Min = json.Find("min")?.AsInteger() ?? 0;
            Max = json.Find("max")?.AsInteger() ?? 0;
            Default = json.Find("default");
            IsOptional = json.Find("optional")?.AsFlag() ?? false;
            _effect = json.Find("effect")?.AsText();
            TakesFormula = json.Find("expr")?.AsFlag() ?? false;
            Values = json.TextsOrEmpty("values");
            Targets = json.TextsOrEmpty("to");
            Item = json.Find("of") is JsonValue item ? new ParamSpec(item) : null;
            Fields = new FieldsSpec(json.ListOrEmpty("fields"), json.ListOrEmpty("relations"));
            Tag = json.Find("tag")?.AsText() ?? "";
            Variants = json.Find("variants")?.AsMap().ToDictionary(pair => pair.Key, pair => new FieldsSpec(pair.Value.AsList()));
        }

        public string Name { get; }

        public string Type { get; }

        /// <summary>The least number in stored units, or the fewest items or characters.</summary>
        public long Min { get; }

        public long Max { get; }

        public JsonValue? Default { get; }

        public bool IsOptional { get; }

        public bool TakesFormula { get; }

        /// <summary>An enum's values.</summary>
        public string[] Values { get; }

        /// <summary>What a reference may name, such as <c>block</c>, <c>joint</c> or <c>builtin:weapon</c>.</summary>
        public string[] Targets { get; }

        public ParamSpec? Item { get; }

        /// <summary>A record's fields, or a keyframe's.</summary>
        public FieldsSpec Fields { get; }

        /// <summary>The field that chooses one of a union's <see cref="Variants"/>.</summary>
        public string Tag { get; }

        public Dictionary<string, FieldsSpec>? Variants { get; }

        /// <summary>Returns whether it changes only the look, given whether its block or record does.</summary>
        public bool IsLook(bool isInLook) => _effect is null ? isInLook : _effect == "look";
    }

    /// <summary>The parameters of a block or the fields of a record, and the comparisons that must hold between them.</summary>
    internal sealed class FieldsSpec
    {
        public FieldsSpec(IEnumerable<JsonValue> fields, IEnumerable<JsonValue>? relations = null)
        {
            All = fields.Select(field => new ParamSpec(field)).ToArray();
            Relations = (relations ?? Enumerable.Empty<JsonValue>()).Select(Value.Of).ToArray();
        }

        public ParamSpec[] All { get; }

        /// <summary>Each is a list such as <c>["x0", "&lt;", "x1"]</c>.</summary>
        public Value[] Relations { get; }

        public ParamSpec? Find(string name) => All.FirstOrDefault(field => field.Name == name);
    }
}
