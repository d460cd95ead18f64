using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>A pack of any kind under a script. It opens at tick 0, and gives the words of each tick.</summary>
    internal abstract class Recording
    {
        public abstract long Tick { get; }

        /// <exception cref="RefusalException">The script has a command that this content cannot carry out.</exception>
        public static Recording Of(Content content, PlayOptions options, Script script) => content.Kind switch
        {
            "map" => new MapRecording(content, options, script),
            "data" => throw new RefusalException(new Finding("usage", $"Nothing runs in {content.Item}", "Name a map, film, skin or taunt.")),
            _ => new FigureRecording(content, options, script),
        };

        /// <summary>Runs to the next tick.</summary>
        public abstract void Step();

        /// <summary>Adds the words of this tick's state.</summary>
        public abstract void WriteState(StateWriter words);

        /// <summary>Adds the words of what this phone shows of a map. Any other kind is all look, and has it in its state.</summary>
        public virtual void WriteLook(StateWriter words)
        {
        }

        /// <summary>Runs to a tick, and returns the hashes of every state and look on the way, this tick's included.</summary>
        public (RunHash State, RunHash Look) HashTo(long lastTick)
        {
            var state = new RunHash();
            var look = new RunHash();
            var words = new StateWriter();
            while (true)
            {
                words.Clear();
                WriteState(words);
                state.Add(words.Hash);
                words.Clear();
                WriteLook(words);
                look.Add(words.Hash);
                if (Tick >= lastTick)
                {
                    return (state, look);
                }

                Step();
            }
        }
    }
}
