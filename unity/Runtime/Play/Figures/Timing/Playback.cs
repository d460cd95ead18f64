using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Works out which blocks of a film, skin or taunt take part in one playing of it, and when.</summary>
    internal sealed class Playback
    {
        private readonly PlayedContent _played;

        // The blocks that no condition or budget has left out. One of another gore level can still be timed from.
        private readonly Block[] _blocks;
        private readonly Dictionary<string, long> _markTicks;
        private readonly HashSet<string> _blocksOfOtherVersion;

        public Playback(PlayedContent played, bool gloat)
        {
            _played = played;
            _blocks = played.AllBlocks.Where(block => block.Absence is Absence.None or Absence.OtherGore).ToArray();
            _markTicks = Having("mark").ToDictionary(block => block.Id, block => block.Slots("mark")["at"].Fallback);
            _blocksOfOtherVersion = Having("variant")
                .SelectMany(block => block.Slots("variant")[gloat ? "drops" : "adds"].Items)
                .Select(id => id.Text)
                .ToHashSet();

            Rig = played.Content.Profile.Rig;
            HasWearer = played.Content.Kind == "skin";
            HasCamera = played.Content.Kind == "film";
            Weapon = Having("wearable").FirstOrDefault()?.Slots("wearable")["weapon"].TextOrNull();
            WeaponShoots = Rig.Model(Weapon ?? "").Shoots;
            Wearer = new Wearer(Rig, HasWearer, WeaponShoots, FormulasMoveThings());
            played.Connect(FindReader);
        }

        public Content Content => _played.Content;

        public long Seed => _played.Seed;

        public Rig Rig { get; }

        public bool HasWearer { get; }

        public bool HasCamera { get; }

        /// <summary>The weapon that a skin dresses, such as <c>builtin:katana</c>.</summary>
        public string? Weapon { get; }

        public bool WeaponShoots { get; }

        /// <summary>In a film or a taunt, it stays idle and is never steered.</summary>
        public Wearer Wearer { get; }

        public IEnumerable<Block> Having(string behaviour) => _blocks.Where(block => block.Has(behaviour));

        /// <summary>Returns a text in the player's language.</summary>
        public Translation Translate(string text) => Content.Translate(text, _played.Language, _played.Gore);

        /// <summary>Returns the behaviours, by name, of the blocks that take part while the wearer does one activity.</summary>
        public ILookup<string, TimedBehaviour> BehavioursDuring(Activity activity) =>
            _played.Blocks
                .Where(block => TakesPart(block, activity))
                .SelectMany(block => block.Behaviours)
                .ToLookup(bound => bound.Name, Timed);

        /// <summary>Returns a behaviour's default slots with some changed, for a behaviour that no block spells out.</summary>
        public Value DefaultSlots(string behaviour, params (string Slot, Value Value)[] changes)
        {
            var slots = new Dictionary<string, Value>(Content.Profile.Behaviour(behaviour).DefaultSlots);
            foreach ((string slot, Value value) in changes)
            {
                slots[slot] = value;
            }

            return Value.Of(slots);
        }

        private TimedBehaviour Timed(BoundBehaviour bound) => new(bound.Block, bound.Slots, WindowOf(bound.Block), SlotsOf(bound.Block, "anchor"));

        private Value SlotsOf(Block block, string behaviour) => block.Has(behaviour) ? block.Slots(behaviour) : DefaultSlots(behaviour);

        private bool TakesPart(Block block, Activity activity)
        {
            string during = SlotsOf(block, "window")["during"].Text;
            return (during == "always" || during == activity.Name) && !_blocksOfOtherVersion.Contains(block.Id);
        }

        private Window WindowOf(Block block)
        {
            Value slots = SlotsOf(block, "window");
            if (!slots["event"].IsNone)
            {
                return Window.At((WearerEvent)Malformed.IndexOf(slots["event"].Text, Wearer.EventNames), Wearer, slots);
            }

            if (HasWearer)
            {
                return Window.Always(Wearer, slots);
            }

            if (_markTicks.TryGetValue(block.Id, out long markTick))
            {
                return Window.From(markTick, slots);
            }

            return Window.From(_markTicks.GetValueOrDefault(slots["after"].Text) + slots["at"].Fallback, slots);
        }

        /// <summary>Returns whether a formula can change where a bone or an attachment is.</summary>
        private bool FormulasMoveThings() =>
            _blocks
                .SelectMany(block => block.Behaviours)
                .Any(bound => bound.Slots.HasFormula && bound.Name is "motion" or "joint-track" or "attachment");

        private InputReader? FindReader(FormulaInput input)
        {
            if (HasWearer && Wearer.FindReader(input.Key) is InputReader reader)
            {
                return reader;
            }

            if (input.Name == "since" && input.Ids.Length > 0)
            {
                return SinceBlockReader(input.Ids[0]);
            }

            return input.Key switch
            {
                "time" => tick => Math.Max(tick, 0),
                "sinceMark" => SinceMarkReader(),
                _ => null,
            };
        }

        private InputReader? SinceBlockReader(string id)
        {
            Block? block = Array.Find(_blocks, block => block.Id == id);
            if (block is null)
            {
                return null;
            }

            long start = WindowOf(block).Start;
            return tick => Math.Max(0, tick - start);
        }

        private InputReader SinceMarkReader()
        {
            long[] latestFirst = _markTicks.Values.OrderByDescending(tick => tick).ToArray();
            return tick =>
            {
                foreach (long markTick in latestFirst)
                {
                    if (markTick <= tick)
                    {
                        return tick - markTick;
                    }
                }

                return 0;
            };
        }
    }
}
