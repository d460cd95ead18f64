using System;
using System.Globalization;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>A run as <c>studio</c> writes it for a runner or in a trace: a script, its length, and the phone that plays it.</summary>
    internal sealed class Replay
    {
        private readonly Script _script;

        public Replay(JsonValue json)
        {
            _script = Script.Parse(json["commands"].AsText());
            LastTick = json["ticks"].AsInteger();
            Options = new PlayOptions
            {
                Seed = long.Parse(json["seed"].AsText(), CultureInfo.InvariantCulture),
                Tier = (Tier)Array.IndexOf(Names.Tiers, json["tier"].AsText()),
                Gore = (GoreLevel)Array.IndexOf(Names.GoreLevels, json["gore"].AsText()),
                Formulas = json["formulas"].AsFlag(),
            };
        }

        public long LastTick { get; }

        public PlayOptions Options { get; }

        /// <summary>Starts the run afresh, at tick 0.</summary>
        public Recording Start(Content content) => Recording.Of(content, Options, _script);
    }
}
