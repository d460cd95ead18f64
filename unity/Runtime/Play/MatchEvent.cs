namespace Packhouse.Play
{
    /// <summary>The kinds of <see cref="MatchEvent"/>.</summary>
    public enum MatchEventKind
    {
        /// <summary>A fighter entered the match at its spawn, at first or after a death.</summary>
        Entered,

        /// <summary>A fighter jumped.</summary>
        Jumped,

        /// <summary>A fighter landed on a block.</summary>
        Landed,

        /// <summary>A fighter died. The event has a block if one killed it.</summary>
        Died,

        /// <summary>A fighter took a spawner's item. The event's name is the item.</summary>
        TookItem,

        /// <summary>A port of a block pulsed or turned on, such as a crate's <c>broke</c>. The event's name is the port.</summary>
        Signal,
    }

    /// <summary>Something that happened on a tick, for the game to show or to sound.</summary>
    public readonly struct MatchEvent
    {
        internal MatchEvent(MatchEventKind kind, Fighter? fighter, Block? block = null, string name = "")
        {
            Kind = kind;
            Fighter = fighter;
            Block = block;
            Name = name;
        }

        /// <summary>What happened.</summary>
        public MatchEventKind Kind { get; }

        /// <summary>The fighter, unless it is a signal.</summary>
        public Fighter? Fighter { get; }

        /// <summary>The block, if one took part.</summary>
        public Block? Block { get; }

        /// <summary>The item or the port, or else empty text.</summary>
        public string Name { get; }
    }
}
