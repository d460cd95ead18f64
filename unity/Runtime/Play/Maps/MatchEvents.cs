using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Collects each tick's events. What the game causes between two ticks is reported with the second.</summary>
    internal sealed class MatchEvents
    {
        // Room for a fighter to enter, jump, land and die in one tick, and to take some items.
        private const int RoomForAFighter = 8;

        private readonly WatchedPort[] _ports;
        private readonly ReusedList<MatchEvent> _events;
        private int _reportedCount;

        /// <summary>Watches every output of a block, and each wired input that no mechanism reads, which is there for the game.</summary>
        public MatchEvents(World world)
        {
            _ports = world.Played.Blocks
                .SelectMany(block => Ports.Of(block).Values, (block, port) => Watch(world, block, port))
                .OfType<WatchedPort>()
                .ToArray();
            _events = new ReusedList<MatchEvent>(2 * _ports.Length);
            Restart(tick: 0);
        }

        /// <summary>The events of the last tick.</summary>
        public ReadOnlyItems<MatchEvent> Reported => _events.First(_reportedCount);

        public void MakeRoomForAFighter() => _events.Grow(RoomForAFighter);

        public void Add(in MatchEvent matchEvent) => _events.Add(matchEvent);

        public void BeginTick()
        {
            for (int index = _reportedCount; index < _events.Count; index++)
            {
                _events[index - _reportedCount] = _events[index];
            }

            _events.Truncate(_events.Count - _reportedCount);
            _reportedCount = 0;
        }

        public void EndTick()
        {
            AddSignals();
            _reportedCount = _events.Count;
        }

        /// <summary>Forgets every event. The signals that are on as a match opens are reported with its first tick.</summary>
        public void Restart(long tick)
        {
            _events.Clear();
            _reportedCount = 0;
            foreach (WatchedPort watched in _ports)
            {
                watched.WasOn = tick > 0 && watched.Signal.IsOn;
            }

            if (tick == 0)
            {
                AddSignals();
            }
        }

        private static WatchedPort? Watch(World world, Block block, Port port)
        {
            Signal? signal = world.Find(block.Id)?.FindSignal(port.Name);
            if (port.IsInput)
            {
                signal = signal is null ? world.Logic.Circuit.Find(new Endpoint(block.Id, port.Name)) : null;
            }

            return signal is null || port.Kind == SignalKind.Number ? null : new WatchedPort(block, port, signal);
        }

        private void AddSignals()
        {
            foreach (WatchedPort watched in _ports)
            {
                bool isOn = watched.Signal.IsOn;
                if (isOn && (!watched.WasOn || watched.Port.Kind == SignalKind.Pulse))
                {
                    _events.Add(new MatchEvent(MatchEventKind.Signal, null, watched.Block, watched.Port.Name));
                }

                watched.WasOn = isOn;
            }
        }

        private sealed record WatchedPort(Block Block, Port Port, Signal Signal)
        {
            public bool WasOn { get; set; }
        }
    }
}
