using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>One match on a map. With the same options and input, it is the same on every phone, and as it was for the gate.</summary>
    /// <remarks>Call <see cref="Step"/> 60 times a second, from one thread. A tick allocates nothing.</remarks>
    public sealed class Match
    {
        private readonly Surroundings _surroundings;
        private readonly MatchEvents _events;
        private readonly Snapshots _snapshots;
        private readonly Dictionary<string, Signal> _signals = new();
        private readonly Dictionary<Block, Signal> _showByBlock = new();
        private readonly List<Body> _bodies = new();
        private readonly StateWriter _words = new();

        /// <summary>Opens a match at tick 0, with no fighters.</summary>
        /// <exception cref="ArgumentException">The content is not a map.</exception>
        public Match(Content map, PlayOptions options)
        {
            if (map.Kind != "map")
            {
                throw new ArgumentException($"{map.Item} is not a map.", nameof(map));
            }

            World = new World(new PlayedContent(map, options));
            _surroundings = new Surroundings(World);
            _events = new MatchEvents(World);
            Arena = new Arena(World, _surroundings, _events);
            _snapshots = new Snapshots(Arena);
            NameSignals();
            FindShowWires();
        }

        /// <summary>How many ticks have run.</summary>
        public long Tick => World.Tick;

        /// <summary>The edges of the map. A fighter who leaves them dies.</summary>
        public Box Frame => World.Frame;

        /// <summary>The points at which fighters enter.</summary>
        public IReadOnlyList<Point> Spawns => World.Spawns;

        /// <summary>Every block that this phone shows, in the document's order. That includes scenery, and the game's own blocks.</summary>
        public IReadOnlyList<Block> Blocks => World.Played.Blocks;

        /// <summary>The blocks that affect play, in the document's order.</summary>
        public IReadOnlyList<MapBlock> MapBlocks => World.Blocks;

        /// <summary>The fighters, in the order in which they were added.</summary>
        public IReadOnlyList<Fighter> Fighters => Arena.Fighters;

        /// <summary>What happened on the last tick, and between it and the one before.</summary>
        public ReadOnlyItems<MatchEvent> Events => _events.Reported;

        /// <summary>How many are alive, as the map's formulas and logic read it. Fighters keep it true; with bodies, set it.</summary>
        public int Alive
        {
            get => (int)World.Alive;
            set => World.Alive = value;
        }

        /// <summary>The leader's score, as the map reads it.</summary>
        /// <remarks>Each death of a fighter sets it, with a point for everyone else. To score otherwise, set it after each tick.</remarks>
        public int Score
        {
            get => (int)World.Score;
            set => World.Score = value;
        }

        /// <summary>The match's phase, which a timeline's cues set.</summary>
        public int Phase
        {
            get => (int)World.Phase;
            set => World.Phase = value;
        }

        /// <summary>The hash of all that affects play, as it is now. Players compare it to see that they are in step.</summary>
        public uint StateHash
        {
            get
            {
                _words.Clear();
                WriteState(_words);
                return _words.Hash;
            }
        }

        /// <summary>The bytes that a snapshot takes. It changes only with the number of fighters.</summary>
        public int SnapshotSize => _snapshots.Size;

        internal World World { get; }

        internal Arena Arena { get; }

        /// <summary>Adds a fighter, who waits at a spawn until it is first steered. <see cref="Alive"/> then counts the fighters.</summary>
        /// <exception cref="ArgumentOutOfRangeException">The map has no such spawn.</exception>
        /// <exception cref="InvalidOperationException">The match has 64 fighters already.</exception>
        public Fighter AddFighter(int spawn)
        {
            if (spawn < 0 || spawn >= Spawns.Count)
            {
                throw new ArgumentOutOfRangeException(nameof(spawn), $"The map has {Spawns.Count} spawns, counted from 0.");
            }

            if (Fighters.Count == Arena.MaxFighters)
            {
                throw new InvalidOperationException($"A match can have {Arena.MaxFighters} fighters.");
            }

            Fighter fighter = Arena.AddFighter(spawn);
            _events.MakeRoomForAFighter();
            Alive = Fighters.Count(other => other.State.IsAlive);
            return fighter;
        }

        /// <summary>Adds a body for a character that the game moves by itself.</summary>
        public Body AddBody()
        {
            var body = new Body(_surroundings, World.Blocks.Length);
            _bodies.Add(body);
            return body;
        }

        /// <summary>Runs one tick: the blocks, then each fighter, then each body, then the logic.</summary>
        public void Step()
        {
            _events.BeginTick();
            World.MoveBlocks();
            Arena.Step();
            for (int index = 0; index < _bodies.Count; index++)
            {
                _bodies[index].Step();
            }

            World.PassSignals();
            _events.EndTick();
        }

        /// <summary>Returns the block with an id, or null if no block that affects play has it.</summary>
        public MapBlock? Find(string id) => World.Find(id);

        /// <summary>Returns the value at a port of a block or a node, such as <c>hits.value</c>, or 0 if there is no such port.</summary>
        public long Signal(string port) => _signals.TryGetValue(port, out Signal? signal) ? signal.Value : 0;

        /// <summary>Returns whether to draw scenery or play ambience. That is always, unless a wire to its <c>show</c> or <c>play</c> is off.</summary>
        public bool IsShowing(Block block) => !_showByBlock.TryGetValue(block, out Signal? show) || show.IsOn;

        /// <summary>Returns a snapshot: whole numbers from which any phone can go on with this match, whatever its tier.</summary>
        public byte[] SaveSnapshot()
        {
            byte[] snapshot = new byte[SnapshotSize];
            SaveSnapshot(snapshot);
            return snapshot;
        }

        /// <summary>Writes a snapshot without allocating, as rollback needs on every tick. Returns how many bytes it took.</summary>
        /// <exception cref="ArgumentException">There is less room than <see cref="SnapshotSize"/>.</exception>
        public int SaveSnapshot(Span<byte> snapshot) => _snapshots.Save(snapshot);

        /// <summary>Makes the match exactly what it was when a snapshot was saved, with the same <see cref="Fighters"/>.</summary>
        /// <returns>
        /// False, with nothing changed, if the snapshot is damaged, or is of another pack, seed, <c>simVersion</c> or formula switch.
        /// </returns>
        public bool TryRestore(ReadOnlySpan<byte> snapshot)
        {
            if (!_snapshots.TryRestore(snapshot))
            {
                return false;
            }

            _events.Restart(Tick);
            return true;
        }

        internal void WriteState(StateWriter words) => _snapshots.WriteState(words);

        private void FindShowWires()
        {
            foreach (BoundBehaviour decor in World.Played.Having("decor"))
            {
                var port = new Endpoint(decor.Block.Id, decor.Binding.Ports.GetValueOrDefault("show", ""));
                if (World.Logic.Circuit.Find(port) is Signal show)
                {
                    _showByBlock[decor.Block] = show;
                }
            }

            // Ambience binds no behaviour that has a port, so its port is known by name.
            foreach (Block block in Blocks)
            {
                if (World.Logic.Circuit.Find(new Endpoint(block.Id, "play")) is Signal play)
                {
                    _showByBlock.TryAdd(block, play);
                }
            }
        }

        private void NameSignals()
        {
            foreach ((Endpoint endpoint, Signal signal) in World.Logic.Circuit.Signals)
            {
                _signals[endpoint.ToString()] = signal;
            }

            foreach (MapBlock block in World.Blocks)
            {
                foreach ((string port, Signal signal) in block.SignalByPort)
                {
                    _signals[$"{block.Id}.{port}"] = signal;
                }
            }
        }
    }
}
