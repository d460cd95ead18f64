using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>What a wire carries.</summary>
    internal enum SignalKind
    {
        Level,
        Pulse,
        Number,
    }

    /// <summary>An input or output that a wire can connect to.</summary>
    internal sealed record Port(string Name, bool IsInput, SignalKind Kind);

    /// <summary>The declaration of a type of block or logic node, or of one of its modes.</summary>
    internal sealed class BlockSpec
    {
        private readonly long[] _costs;
        private readonly string? _tag;
        private readonly Dictionary<string, BlockSpec>? _modes;

        public BlockSpec(string type, JsonValue json)
        {
            Type = type;
            Kinds = json.TextsOrEmpty("kinds");
            IsLook = json["effect"].AsText() == "look";
            MinCount = json.Find("minCount")?.AsInteger() ?? 0;
            MaxCount = json.Find("maxCount")?.AsInteger() ?? long.MaxValue;
            Params = new FieldsSpec(json["params"].AsList(), json.ListOrEmpty("relations"));
            Ports = json["ports"].AsList().Select(ReadPort).ToArray();
            Bindings = json["behaviours"].AsList().Select(binding => new Binding(binding)).ToArray();
            _costs = Names.Tiers.Select(tier => json["cost"][tier].AsInteger()).ToArray();
            _tag = json.Find("tag")?.AsText();
            _modes = json.Find("modes")?.AsMap().ToDictionary(pair => pair.Key, pair => new BlockSpec(type, pair.Value));
        }

        public string Type { get; }

        public string[] Kinds { get; }

        /// <summary>Whether it changes only what players see and hear.</summary>
        public bool IsLook { get; }

        public long MinCount { get; }

        public long MaxCount { get; }

        public FieldsSpec Params { get; }

        public Port[] Ports { get; }

        public Binding[] Bindings { get; }

        public long CostOn(Tier tier) => _costs[(int)tier];

        /// <summary>Returns the spec of the mode that a block's parameters choose, or this one if the type has no modes.</summary>
        public BlockSpec ModeOf(JsonValue parameters)
        {
            if (_tag is null || _modes is null)
            {
                return this;
            }

            string? mode = (parameters.Find(_tag) ?? Params.Find(_tag)?.Default)?.AsText();
            return _modes.GetValueOrDefault(mode ?? "") ?? throw Malformed.Because($"{Type} has no {_tag} \"{mode}\"");
        }

        private static Port ReadPort(JsonValue json)
        {
            var kind = (SignalKind)Malformed.IndexOf(json["signal"].AsText(), "level", "pulse", "number");
            return new Port(json["name"].AsText(), json["direction"].AsText() == "in", kind);
        }
    }

    /// <summary>A block's use of one behaviour.</summary>
    internal sealed class Binding
    {
        public Binding(JsonValue json)
        {
            Behaviour = json["use"].AsText();
            Params = ReadNames(json["params"]);
            Constants = Value.Of(json["constants"]);
            Ports = ReadNames(json["ports"]);
        }

        public string Behaviour { get; }

        /// <summary>The parameter that fills each slot.</summary>
        public Dictionary<string, string> Params { get; }

        public Value Constants { get; }

        /// <summary>The block's port for each of the behaviour's signals that it exposes.</summary>
        public Dictionary<string, string> Ports { get; }

        private static Dictionary<string, string> ReadNames(JsonValue json) =>
            json.AsMap().ToDictionary(pair => pair.Key, pair => pair.Value.AsText());
    }

    /// <summary>The slots and signals of a behaviour, in their declared order.</summary>
    internal sealed class BehaviourSpec
    {
        public BehaviourSpec(JsonValue json)
        {
            Slots = NamesIn(json["slots"]);
            Inputs = NamesIn(json["inputs"]);
            Outputs = NamesIn(json["outputs"]);
            DefaultSlots = json["slots"].AsList().ToDictionary(slot => slot["name"].AsText(), slot => Value.Of(slot.Find("default")));
        }

        public string[] Slots { get; }

        public string[] Inputs { get; }

        public string[] Outputs { get; }

        public Dictionary<string, Value> DefaultSlots { get; }

        private static string[] NamesIn(JsonValue list) => list.AsList().Select(item => item["name"].AsText()).ToArray();
    }
}
