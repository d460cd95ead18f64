using System;
using System.Collections.Generic;
using System.Linq;
using Packhouse.Play.Figures;

namespace Packhouse.Play
{
    /// <summary>Reads a document's parameters, fills in their defaults, and refuses any that the profile does not allow.</summary>
    /// <remarks>The runtime relies on these checks: within the profile's bounds, no tick can overflow or divide by zero.</remarks>
    internal sealed class ValueReader
    {
        private readonly Pack _pack;
        private readonly EngineProfile _profile;
        private readonly IReadOnlyDictionary<string, string> _typeById;
        private int _formulaCount;

        public ValueReader(Pack pack, EngineProfile profile, IReadOnlyDictionary<string, string> typeById)
        {
            _pack = pack;
            _profile = profile;
            _typeById = typeById;
        }

        /// <summary>Returns a record with a value for every field that is declared.</summary>
        public Value ReadFields(FieldsSpec spec, JsonValue json, bool isLook)
        {
            string? unknown = json.AsMap().Keys.FirstOrDefault(name => spec.Find(name) is null);
            if (unknown is not null)
            {
                throw Malformed.Because($"the profile does not declare \"{unknown}\"");
            }

            var fields = new Dictionary<string, Value>();
            foreach (ParamSpec field in spec.All)
            {
                JsonValue? given = json.Find(field.Name) ?? field.Default;
                fields[field.Name] = Malformed.Within(field.Name, () => ReadField(field, given, field.IsLook(isLook)));
            }

            var record = Value.Of(fields);
            foreach (Value relation in spec.Relations)
            {
                CheckRelation(record, relation[0].Text, relation[1].Text, relation[2].Text);
            }

            return record;
        }

        private static void CheckRelation(Value record, string leftName, string sign, string rightName)
        {
            for (int level = 0; level < Names.GoreLevels.Length; level++)
            {
                Value left = record[leftName].IsByGore ? record[leftName][level] : record[leftName];
                Value right = record[rightName].IsByGore ? record[rightName][level] : record[rightName];
                if (left.Kind == ValueKind.Number && right.Kind == ValueKind.Number && !Holds(left.Fallback, sign, right.Fallback))
                {
                    throw Malformed.Because($"{leftName} {sign} {rightName} does not hold");
                }
            }
        }

        private static bool Holds(long left, string sign, long right) => sign switch
        {
            "<" => left < right,
            "<=" => left <= right,
            ">" => left > right,
            ">=" => left >= right,
            "==" => left == right,
            _ => left != right,
        };

        private static long InRange(ParamSpec spec, long number) =>
            number >= spec.Min && number <= spec.Max ? number : throw Malformed.Because($"{number} is not from {spec.Min} to {spec.Max}");

        private static Value ReadPoint(ParamSpec spec, JsonValue json)
        {
            Malformed.Unless(json.AsList().Count == 2, "a point needs two numbers");
            return Value.Of(json.AsList().Select(number => Value.Of(InRange(spec, number.AsInteger()))).ToArray());
        }

        private Value ReadField(ParamSpec spec, JsonValue? json, bool isLook)
        {
            if (json is null)
            {
                Malformed.Unless(spec.IsOptional, "it is missing");
                return Value.None;
            }

            if (json.Kind == JsonKind.Map && json.Find("gore") is JsonValue levels)
            {
                Malformed.Unless(isLook, "it changes play, so it cannot differ by gore level");
                return Value.ByGore(Array.ConvertAll(Names.GoreLevels, level => Read(spec, levels[level], isLook)));
            }

            return Read(spec, json, isLook);
        }

        private Value Read(ParamSpec spec, JsonValue json, bool isLook) => spec.Type switch
        {
            "quantity" or "integer" when json.Kind == JsonKind.Map => ReadFormula(spec, json, isLook),
            "quantity" or "integer" => Value.Of(InRange(spec, json.AsInteger())),
            "bool" => Value.Of(json.AsFlag()),
            "point" => ReadPoint(spec, json),
            "record" => ReadFields(spec.Fields, json, isLook),
            "union" => ReadUnion(spec, json, isLook),
            "list" => ReadList(spec, json, item => Read(spec.Item!, item, spec.Item!.IsLook(isLook))),
            "keyframes" => ReadKeyframes(spec, json, isLook),
            _ => ReadText(spec, json.AsText()),
        };

        private Value ReadFormula(ParamSpec spec, JsonValue json, bool isLook)
        {
            Malformed.Unless(spec.TakesFormula, "it takes no formula");
            Malformed.Unless(++_formulaCount <= _profile.Limit("formulasPerDocument"), "the document has too many formulas");
            var formula = Formula.Read(json, _profile.Limit("nodesPerFormula"));
            InRange(spec, formula.Fallback);
            InRange(spec, Math.Max(formula.Low, -int.MaxValue));
            InRange(spec, Math.Min(formula.High, int.MaxValue));
            Malformed.Unless(isLook || formula.Inputs.All(input => input.Name != "tier"), "it changes play, so it cannot read the tier");
            return Value.Of(formula);
        }

        private Value ReadUnion(ParamSpec spec, JsonValue json, bool isLook)
        {
            string choice = json[spec.Tag].AsText();
            FieldsSpec variant = spec.Variants!.GetValueOrDefault(choice) ?? throw Malformed.Because($"there is no {spec.Tag} \"{choice}\"");
            return ReadFields(variant, json, isLook);
        }

        private static Value ReadList(ParamSpec spec, JsonValue json, Func<JsonValue, Value> readItem)
        {
            int count = json.AsList().Count;
            Malformed.Unless(count >= spec.Min && count <= spec.Max, "it has too few or too many items");
            return Value.Of(json.AsList().Select(readItem).ToArray());
        }

        private Value ReadKeyframes(ParamSpec spec, JsonValue json, bool isLook)
        {
            Value keys = ReadList(spec, json, key => ReadFields(spec.Fields, key, isLook));
            Malformed.Unless(keys.Count > 0, "it has no keys");
            for (int index = 0; index < keys.Count; index++)
            {
                Value at = keys[index]["at"];
                bool isLater = index == 0 || at.Number > keys[index - 1]["at"].Number;
                Malformed.Unless(isLater && !at.IsByGore, "its keys are not in order of time");
            }

            return keys;
        }

        private Value ReadText(ParamSpec spec, string text)
        {
            var value = Value.Of(text);
            bool isAllowed = spec.Type switch
            {
                "enum" => spec.Values.Contains(text),
                "colour" => value.IsColour,
                "asset" => _pack.Assets.ContainsKey(text),
                "reference" => spec.Targets.Any(target => Exists(text, target)),
                _ => HasAllowedLength(spec, text),
            };
            return isAllowed ? value : throw Malformed.Because($"\"{text}\" is no {spec.Type} that it may have");
        }

        private static bool HasAllowedLength(ParamSpec spec, string text)
        {
            int characters = text.Count(unit => !char.IsLowSurrogate(unit));
            return characters >= spec.Min && characters <= spec.Max;
        }

        /// <summary>Returns whether a name is that of something that a target, such as <c>block:map.door</c>, stands for.</summary>
        private bool Exists(string name, string target)
        {
            string[] parts = target.Split(':');
            string? type = _typeById.GetValueOrDefault(name);
            return parts[0] switch
            {
                "builtin" => _profile.Builtins.TextsOrEmpty(parts[1]).Any(builtin => Rig.BuiltinPrefix + builtin == name),
                "item" => _pack.Dependencies.ContainsKey(name) && name.StartsWith(parts[1] + "/", StringComparison.Ordinal),
                "joint" => _profile.Rig.FindJoint(name) is not null,
                _ when parts.Length > 1 => type == parts[1],
                "block" => type is not null && _profile.Blocks.ContainsKey(type),
                _ => type is not null && _profile.Nodes.ContainsKey(type),
            };
        }
    }
}
