using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>A match under a script, with no bots. A tick's state is taken before that tick's commands act.</summary>
    internal sealed class MapRecording : Recording
    {
        private static readonly string[] ButtonNames = { "left", "right", "up", "down", "jump", "use" };

        private readonly Look _look;
        private readonly (long Tick, Action Act)[] _actions;
        private readonly Dictionary<int, Fighter> _fighterBySpawn = new();

        // What the script holds: the blocks that it stands on, once for each `press`, and the inputs that it has set.
        private readonly List<MapBlock> _stoodOn;
        private readonly List<(Signal Input, long Value)> _levels;
        private readonly List<Signal> _pulses;
        private int _nextAction;

        public MapRecording(Content content, PlayOptions options, Script script)
        {
            Match = new Match(content, options);
            _look = new Look(Match.World.Played);
            _stoodOn = new List<MapBlock>(script.Commands.Length);
            _levels = new List<(Signal, long)>(script.Commands.Length);
            _pulses = new List<Signal>(script.Commands.Length);
            _actions = Script.CheckEach(script.Commands.Where(command => command.Acts), command => (command.Tick, Prepare(command)));
            IEnumerable<Command> inputs = script.Commands.Where(command => command.Action == "input");
            foreach (int spawn in inputs.Select(SpawnOf).Distinct().OrderBy(spawn => spawn))
            {
                _fighterBySpawn[spawn] = Match.AddFighter(spawn);
            }

            // As for the gate, a match under a script counts as one of four, or of more if more are steered.
            Match.Alive = Math.Max(World.OpeningFighters, _fighterBySpawn.Count);
        }

        public Match Match { get; }

        public override long Tick => Match.Tick;

        public static Buttons ParseButtons(string text)
        {
            Buttons buttons = Buttons.None;
            foreach (string name in text == "none" ? Array.Empty<string>() : text.Split('+'))
            {
                int bit = Array.IndexOf(ButtonNames, name.Trim());
                if (bit < 0)
                {
                    throw Script.Mistake($"\"{name}\" is no button", $"Write none, or any of {string.Join(", ", ButtonNames)} joined by +.");
                }

                buttons |= (Buttons)(1 << bit);
            }

            return buttons;
        }

        public override void Step()
        {
            while (_nextAction < _actions.Length && _actions[_nextAction].Tick <= Tick)
            {
                _actions[_nextAction++].Act();
            }

            for (int index = 0; index < _stoodOn.Count; index++)
            {
                _stoodOn[index].Touch(_stoodOn[index].Bounds.X0);
            }

            for (int index = 0; index < _levels.Count; index++)
            {
                _levels[index].Input.Drive(_levels[index].Value);
            }

            DrivePulses(1);
            Match.Step();
            DrivePulses(0);
            _pulses.Clear();
        }

        public override void WriteState(StateWriter words) => Match.WriteState(words);

        public override void WriteLook(StateWriter words) => _look.Write(words);

        private void DrivePulses(long value)
        {
            for (int index = 0; index < _pulses.Count; index++)
            {
                _pulses[index].Drive(value);
            }
        }

        /// <summary>Checks a command, and returns what carries it out.</summary>
        private Action Prepare(Command command) => command.Action switch
        {
            "input" => PrepareInput(command),
            "press" => PreparePress(PressableOf(command)),
            "release" => PrepareRelease(PressableOf(command)),
            "hit" => PrepareHit(BlockOf(command, "break")),
            "set" => PrepareSet(command),
            _ => throw Script.Mistake($"\"{command.Action}\" is not an action here", "Use input, press, release, hit, set or quit."),
        };

        private Action PrepareInput(Command command)
        {
            int spawn = SpawnOf(command);
            Buttons buttons = ParseButtons(command.Split("SPAWN", "BUTTONS")[1]);
            return () => _fighterBySpawn[spawn].Steer(buttons);
        }

        /// <summary>Presses a switch once, or puts a fighter on anything else until it is released.</summary>
        private Action PreparePress(MapBlock block)
        {
            if (block.Effects.Sensor is { IsSwitch: true })
            {
                return () => block.Status.IsPressed = true;
            }

            return () => _stoodOn.Add(block);
        }

        private Action PrepareRelease(MapBlock block)
        {
            Predicate<MapBlock> isReleased = other => other == block;
            return () => _stoodOn.RemoveAll(isReleased);
        }

        private Action PrepareHit(MapBlock block) => () => block.Hit((int)Match.Arena.Spec.Blow);

        /// <summary>Drives a block's input, or one of the match's numbers.</summary>
        private Action PrepareSet(Command command)
        {
            string[] arguments = command.Split("BLOCK.PORT", "VALUE");
            int value = (int)Script.ParseValue(arguments[1]);
            switch (arguments[0])
            {
                case "match.alive":
                    return () => Match.Alive = value;
                case "match.score":
                    return () => Match.Score = value;
                case "match.phase":
                    return () => Match.Phase = value;
            }

            string[] names = arguments[0].Split('.', 2);
            MapBlock? block = Match.Find(names[0]);
            Port? port = block is null ? null : Ports.Of(block.Block).GetValueOrDefault(names.Last());
            if (names.Length < 2 || port is not { IsInput: true } || block!.FindSignal(port.Name) is not Signal input)
            {
                throw Script.Mistake($"\"{arguments[0]}\" is no input", "Name an input of a block, or match.alive, match.score or match.phase.");
            }

            if (port.Kind != SignalKind.Pulse)
            {
                return () => _levels.Add((input, value));
            }

            return value == 0 ? () => { } : () => _pulses.Add(input);
        }

        private int SpawnOf(Command command)
        {
            string text = command.Split("SPAWN", "BUTTONS")[0];
            if (!int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out int spawn) || spawn >= Match.Spawns.Count)
            {
                throw Script.Mistake($"\"{text}\" is not the number of a spawn", $"Count the map's {Match.Spawns.Count} spawn points from 0.");
            }

            return spawn;
        }

        private MapBlock PressableOf(Command command) => BlockOf(command, "sensor", "break", "tilt", "supply");

        private MapBlock BlockOf(Command command, params string[] behaviours)
        {
            string id = command.Split("BLOCK")[0];
            if (Match.Find(id) is not MapBlock block || !behaviours.Any(block.Block.Has))
            {
                string hint = $"Name a block with the behaviour {string.Join(" or ", behaviours)}.";
                throw Script.Mistake($"\"{id}\" is no block to {command.Action}", hint);
            }

            return block;
        }
    }
}
