using System.Collections.Generic;
using System.IO;
using System.Linq;
using Packhouse.Play.Figures;

namespace Packhouse.Play
{
    /// <summary>The blocks, limits and fighter of a game, as <c>studio profile export</c> writes them. Threads may share it.</summary>
    public sealed class EngineProfile
    {
        private const int ExportFormat = 1;

        private readonly JsonValue _json;
        private readonly Dictionary<string, BehaviourSpec> _behaviours;

        private EngineProfile(JsonValue json)
        {
            _json = json;
            Malformed.Unless(
                json.Find("exportFormat")?.AsInteger() == ExportFormat,
                "This is not a profile that this version can read. Write one with `studio profile export`.");
            Name = json["name"].AsText();
            Api = (int)json["api"].AsInteger();
            SimVersion = (int)json["simVersion"].AsInteger();
            _behaviours = json["behaviours"].AsMap().ToDictionary(pair => pair.Key, pair => new BehaviourSpec(pair.Value));
            Blocks = ReadSpecs(json["blocks"]);
            Nodes = ReadSpecs(json["nodes"]);
            Rig = new Rig(json["rig"]);
        }

        /// <summary>The profile's name.</summary>
        public string Name { get; }

        /// <summary>The engine API, which the game gives to its phone.</summary>
        public int Api { get; }

        /// <summary>The version of the simulation. The players of a match must all have the same one.</summary>
        public int SimVersion { get; }

        internal Dictionary<string, BlockSpec> Blocks { get; }

        internal Dictionary<string, BlockSpec> Nodes { get; }

        internal Rig Rig { get; }

        internal JsonValue Fighter => _json["fighter"];

        internal JsonValue Builtins => _json["builtins"];

        /// <summary>Reads an exported profile, in UTF-8 or in the encoding that its byte order mark names.</summary>
        /// <exception cref="InvalidContentException">The bytes are not one.</exception>
        public static EngineProfile Parse(byte[] file)
        {
            using var reader = new StreamReader(new MemoryStream(file));
            JsonValue json;
            try
            {
                json = JsonValue.Parse(reader.ReadToEnd());
            }
            catch (InvalidContentException error)
            {
                throw Malformed.Because($"The profile is {error.Message}. Write one with `studio profile export`.");
            }

            return new EngineProfile(json);
        }

        internal long Limit(string name) => _json["limits"][name].AsInteger();

        /// <summary>Returns the declaration of each input that a kind's formulas may read, by name.</summary>
        internal IReadOnlyDictionary<string, JsonValue> InputsOf(string kind) => _json["inputs"][kind].AsMap();

        internal long CostBudget(string kind, Tier tier) => _json["budgets"]["cost"][kind][Names.Tiers[(int)tier]].AsInteger();

        internal long TileBudget(string name) => _json["budgets"]["tiles"][name].AsInteger();

        internal BehaviourSpec Behaviour(string name) =>
            _behaviours.GetValueOrDefault(name) ?? throw Malformed.Because($"the profile has no behaviour \"{name}\"");

        private static Dictionary<string, BlockSpec> ReadSpecs(JsonValue specs) =>
            specs.AsMap().ToDictionary(pair => pair.Key, pair => new BlockSpec(pair.Key, pair.Value));
    }
}
