using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using Packhouse.Play.Figures;

namespace Packhouse.Play
{
    /// <summary>A pack that has been checked against the game's profile, and so can be played. Threads may share it.</summary>
    public sealed class Content
    {
        // These are the limits of `studio`. A chain of pins is followed by recursion.
        private const int MaxPinDepth = 16;
        private const int MaxIdLength = 64;

        // One for each gore level. Each is made when it is first needed.
        private readonly Lazy<Phrasebook>[] _phrasebooks;

        private Content(Pack pack, EngineProfile profile, Dictionary<string, Content> dependencies)
        {
            Pack = pack;
            Profile = profile;
            Dependencies = dependencies;
            Kind = pack.Item.Split('/')[0];
            Title = pack.Document["title"].AsText();

            JsonValue? logic = pack.Document.Find("logic");
            IReadOnlyList<JsonValue> blocks = pack.Document["blocks"].AsList();
            IReadOnlyList<JsonValue> nodes = logic?["nodes"].AsList() ?? Array.Empty<JsonValue>();
            var reader = new ValueReader(pack, profile, TypesById(blocks.Concat(nodes)));
            Blocks = blocks.Select((block, index) => ReadBlock(block, index, profile.Blocks, reader)).ToArray();
            Nodes = nodes.Select((node, index) => ReadBlock(node, index, profile.Nodes, reader)).ToArray();
            Wires = logic?["wires"].AsList().Select(Wire.Read).ToArray() ?? Array.Empty<Wire>();
            CheckCounts();
            Takes = Take.ReadAll(this);
            Tables = Blocks.Where(IsTable).ToDictionary(block => block.Id, block => new Table(block));
            _phrasebooks = Names.GoreLevels.Select((_, gore) => new Lazy<Phrasebook>(() => new Phrasebook(this, (GoreLevel)gore))).ToArray();
        }

        /// <summary>The pack, which has the assets.</summary>
        public Pack Pack { get; }

        /// <summary>The item, such as <c>map/tiny-arena</c>.</summary>
        public string Item => Pack.Item;

        /// <summary><c>map</c>, <c>film</c>, <c>skin</c>, <c>taunt</c> or <c>data</c>.</summary>
        public string Kind { get; }

        /// <summary>The title as it is written. <see cref="Translate"/> translates it.</summary>
        public string Title { get; }

        /// <summary>The packs that this one pins, by item.</summary>
        public IReadOnlyDictionary<string, Content> Dependencies { get; }

        /// <summary>The tables of a data pack, by id. Any other kind has none.</summary>
        public IReadOnlyDictionary<string, Table> Tables { get; }

        internal EngineProfile Profile { get; }

        /// <summary>The blocks as they are written. <see cref="PlayedContent"/> has them as they are played.</summary>
        internal Block[] Blocks { get; }

        internal Block[] Nodes { get; }

        internal Wire[] Wires { get; }

        /// <summary>The captured motions that its blocks play, by the asset's name.</summary>
        internal Dictionary<string, Take> Takes { get; }

        /// <summary>Checks a pack that the phone has handed out. If it is malformed, this tells the phone that the load failed.</summary>
        /// <remarks>After a success, call <see cref="PackHandle.ConfirmAsync"/> once the game has loaded the pack's assets too.</remarks>
        /// <param name="handle">The pack in use.</param>
        /// <param name="profile">The game's profile.</param>
        /// <param name="content">The content, after a success.</param>
        /// <param name="problem">What is wrong with the pack, after a failure.</param>
        public static bool TryLoad(
            PackHandle handle, EngineProfile profile, [NotNullWhen(true)] out Content? content, [NotNullWhen(false)] out string? problem)
        {
            try
            {
                content = Load(handle.Pack, profile);
                problem = null;
                return true;
            }
            catch (InvalidContentException error)
            {
                _ = handle.FailAsync();
                content = null;
                problem = error.Message;
                return false;
            }
        }

        /// <summary>Checks a pack and all that it pins.</summary>
        /// <exception cref="InvalidContentException">One of them is malformed, or needs more than the profile declares.</exception>
        public static Content Load(Pack pack, EngineProfile profile) => Load(pack, profile, new Dictionary<string, Content>(), 0);

        /// <summary>Returns any text of the pack for a reader of a language, with that language's font.</summary>
        /// <remarks>Use it for the title, signs, banners, cells and your own blocks. It allocates, so keep the result between frames.</remarks>
        /// <param name="text">The text as it is written. One with no translation is returned as it is.</param>
        /// <param name="language">The phone's language, as for <see cref="PlayOptions.Language"/>.</param>
        /// <param name="gore">The player's gore level, since a translation may differ by it.</param>
        /// <exception cref="ArgumentOutOfRangeException">The enum does not name this gore level.</exception>
        public Translation Translate(string text, string? language, GoreLevel gore = GoreLevel.Medium)
        {
            if (gore is < GoreLevel.Low or > GoreLevel.Extreme)
            {
                throw new ArgumentOutOfRangeException(nameof(gore));
            }

            return _phrasebooks[(int)gore].Value.Translate(text, language);
        }

        /// <summary>Returns each use of a behaviour by a block, as it is written, in the document's order.</summary>
        internal IEnumerable<BoundBehaviour> Having(string behaviour) =>
            Blocks.SelectMany(block => block.Behaviours).Where(bound => bound.Name == behaviour);

        /// <summary>Returns each use of a behaviour that acts on other blocks, with its slots at the usual gore level.</summary>
        internal IEnumerable<(Block Block, Value Slots)> SharedSlots(string behaviour) =>
            Having(behaviour).Select(bound => (bound.Block, bound.Slots.AtGore(GoreLevel.Medium)));

        private static Content Load(Pack pack, EngineProfile profile, Dictionary<string, Content> loaded, int depth)
        {
            if (!loaded.TryGetValue(pack.Hash, out Content? content))
            {
                Malformed.Unless(depth <= MaxPinDepth, "its chain of pins is too long");
                var dependencies = pack.Dependencies.ToDictionary(pin => pin.Key, pin => Load(pin.Value, profile, loaded, depth + 1));
                content = Malformed.Within(pack.Item, () => new Content(pack, profile, dependencies).Rehearsed());
                loaded[pack.Hash] = content;
            }

            return content;
        }

        private static Dictionary<string, string> TypesById(IEnumerable<JsonValue> blocks)
        {
            var types = new Dictionary<string, string>();
            foreach (JsonValue block in blocks)
            {
                string id = block["id"].AsText();
                bool isAnId = id.Length is > 0 and <= MaxIdLength && id.All(IsIdCharacter);
                if (!isAnId || !types.TryAdd(id, block["type"].AsText()))
                {
                    throw Malformed.Because($"\"{id}\" is not an id, or is used twice");
                }
            }

            return types;
        }

        private static bool IsIdCharacter(char character) =>
            character is (>= 'a' and <= 'z') or (>= 'A' and <= 'Z') or (>= '0' and <= '9') or '-' or '_';

        // A data pack's other blocks hold its translations and fonts.
        private bool IsTable(Block block) => Kind == "data" && block.Behaviours.Length == 0;

        private Block ReadBlock(JsonValue json, int index, Dictionary<string, BlockSpec> specs, ValueReader reader)
        {
            string id = json["id"].AsText();
            return Malformed.Within(id, () =>
            {
                string type = json["type"].AsText();
                if (!specs.TryGetValue(type, out BlockSpec? spec) || !spec.Kinds.Contains(Kind))
                {
                    throw Malformed.Because($"the profile declares no {type} for a {Kind}");
                }

                spec = spec.ModeOf(json["p"]);
                GoreLevel[] gore = Array.ConvertAll(json.TextsOrEmpty("gore"), level => (GoreLevel)Malformed.IndexOf(level, Names.GoreLevels));
                Malformed.Unless(spec.IsLook || gore.Length == 0, "it changes play, so it cannot be limited to a gore level");
                return new Block(id, spec, reader.ReadFields(spec.Params, json["p"], spec.IsLook), gore, Profile) { Index = index };
            });
        }

        private void CheckCounts()
        {
            ILookup<string, Block> blocksByType = Blocks.ToLookup(block => block.Type);
            foreach (BlockSpec spec in Profile.Blocks.Values.Where(spec => spec.Kinds.Contains(Kind)))
            {
                int count = blocksByType[spec.Type].Count();
                if (count < spec.MinCount || count > spec.MaxCount)
                {
                    throw Malformed.Because($"it has {count} of {spec.Type}, which the profile does not allow");
                }
            }
        }

        /// <summary>Sets the content up for play once, so that whatever would fail then fails the load instead.</summary>
        private Content Rehearsed()
        {
            if (Kind == "map")
            {
                _ = new Match(this, new PlayOptions());
            }
            else if (Kind != "data")
            {
                _ = new Figure(this, new PlayOptions());
            }

            return this;
        }
    }
}
