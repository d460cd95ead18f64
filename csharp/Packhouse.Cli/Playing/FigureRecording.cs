using System;
using System.Collections.Generic;
using System.Linq;
using Packhouse.Play;
using Packhouse.Play.Figures;

namespace Packhouse.Cli
{
    /// <summary>A film, skin or taunt under a script, in story time. A tick's state is taken after that tick's commands act.</summary>
    internal sealed class FigureRecording : Recording
    {
        private static readonly string[] Facings = { "left", "right" };
        private static readonly string[] TauntVersions = { "usual", "gloat" };

        private readonly Content _content;
        private readonly PlayOptions _options;
        private readonly (long Tick, Action Act)[] _actions;
        private readonly Dictionary<(GoreLevel Gore, bool Gloat), Figure> _versions = new();
        private Figure _figure;
        private FigureFrame _frame;
        private long _tick;
        private int _nextAction;

        public FigureRecording(Content content, PlayOptions options, Script script)
        {
            _content = content;
            _options = options;
            _figure = VersionOf(options.Gore, gloat: false);
            _actions = Script.CheckEach(script.Commands.Where(command => command.Acts), command => (command.Tick, Prepare(command)));
            _frame = ActAndRead();
        }

        public override long Tick => _tick;

        public override void Step()
        {
            _tick++;
            _frame = ActAndRead();
        }

        public override void WriteState(StateWriter words) => FigureState.Write(words, _figure, _frame);

        /// <summary>Returns the place of a word among its choices.</summary>
        private static int Choose(string word, string what, string[] choices)
        {
            int index = Array.IndexOf(choices, word);
            return index >= 0 ? index : throw Script.Mistake($"\"{word}\" is not {what}", $"Use one of: {string.Join(", ", choices)}.");
        }

        private static Action PrepareMove(Command command, Wearer wearer)
        {
            string[] arguments = command.Split("X", "Y", "FACING");
            var feet = new Point(Quantity.Parse(arguments[0], "length"), Quantity.Parse(arguments[1], "length"));
            int facing = Choose(arguments[2], "a way to face", Facings) == 0 ? -1 : 1;
            return () => wearer.Move(command.Tick, feet, facing);
        }

        private static Action PrepareEvent(Command command, Wearer wearer)
        {
            var wearerEvent = (WearerEvent)Choose(command.Split("NAME")[0], "an event", Wearer.EventNames);
            return () => wearer.Trigger(command.Tick, wearerEvent);
        }

        private FigureFrame ActAndRead()
        {
            while (_nextAction < _actions.Length && _actions[_nextAction].Tick <= _tick)
            {
                _actions[_nextAction++].Act();
            }

            return _figure.ReadStory(_tick);
        }

        /// <summary>Checks a command, and returns what carries it out.</summary>
        private Action Prepare(Command command) => (command.Action, _figure.Wearer) switch
        {
            ("show", null) => PrepareShow(command.Split("VERSION")[0]),
            ("show", Wearer wearer) => PrepareActivity(command.Split("VERSION")[0], wearer),
            ("set", Wearer wearer) => PrepareSet(command, wearer),
            ("move", Wearer wearer) => PrepareMove(command, wearer),
            ("event", Wearer wearer) => PrepareEvent(command, wearer),
            _ => throw Script.Mistake($"\"{command.Action}\" is not an action here", "Use show or quit, or for a skin set, move or event."),
        };

        /// <summary>Changes to a gore level of a film, or to a version of a taunt.</summary>
        private Action PrepareShow(string name)
        {
            const string What = "a version to show";
            Figure version;
            if (_content.Kind == "film")
            {
                version = VersionOf((GoreLevel)Choose(name, What, Names.GoreLevels), gloat: false);
            }
            else
            {
                bool hasGloat = _content.Blocks.Any(block => block.Has("variant"));
                version = VersionOf(_options.Gore, Choose(name, What, hasGloat ? TauntVersions : TauntVersions[..1]) == 1);
            }

            return () => _figure = version;
        }

        private Action PrepareActivity(string name, Wearer wearer)
        {
            Choose(name, "a version to show", _content.Profile.Rig.Activities.Keys.ToArray());
            return () => wearer.Activity = name;
        }

        private Action PrepareSet(Command command, Wearer wearer)
        {
            string[] arguments = command.Split("INPUT", "VALUE");
            string input = arguments[0];
            IReadOnlyDictionary<string, JsonValue> declared = _content.Profile.InputsOf(_content.Kind);
            Choose(input, "an input that can be set", _content.Profile.Rig.WearerInputs.Keys.Where(declared.ContainsKey).ToArray());
            string unit = declared[input]["unit"].AsText();
            long value = unit == "count" ? Script.ParseValue(arguments[1]) : Quantity.Parse(arguments[1], unit);
            return () => wearer.Set(input, value);
        }

        private Figure VersionOf(GoreLevel gore, bool gloat)
        {
            if (!_versions.TryGetValue((gore, gloat), out Figure? figure))
            {
                var options = new PlayOptions { Seed = _options.Seed, Tier = _options.Tier, Gore = gore, Formulas = _options.Formulas };
                figure = new Figure(_content, options, gloat);
                _versions[(gore, gloat)] = figure;
            }

            return figure;
        }
    }
}
