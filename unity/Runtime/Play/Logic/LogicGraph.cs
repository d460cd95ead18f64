using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>A map's logic graph while it runs.</summary>
    /// <remarks>
    /// One tick is one pass. The blocks' outputs are read, and each node is worked out after those that feed it. Then the blocks'
    /// inputs are set, and every node that remembers takes its next state.
    /// </remarks>
    internal sealed class LogicGraph
    {
        private readonly Dictionary<string, Node> _nodeById = new();
        private readonly Node[] _inDocumentOrder;
        private readonly Node[] _inWorkingOrder;
        private readonly RememberingNode[] _remembering;
        private readonly BlockPort[] _sources;
        private readonly BlockPort[] _sinks;

        public LogicGraph(Content content, World world)
        {
            Circuit = new Circuit(content);
            foreach (Block block in content.Nodes)
            {
                IEnumerable<Node?> nodes = block.Behaviours.Select(behaviour => Node.Create(new NodeContext(behaviour, Circuit, world)));
                if (Malformed.Within(block.Id, () => nodes.FirstOrDefault(node => node is not null)) is Node running)
                {
                    _nodeById[block.Id] = running;
                }
            }

            string[] ids = content.Nodes.Select(block => block.Id).Where(_nodeById.ContainsKey).ToArray();
            _inDocumentOrder = ids.Select(id => _nodeById[id]).ToArray();
            _inWorkingOrder = Sort(ids, content.Wires);
            _remembering = _inDocumentOrder.OfType<RememberingNode>().ToArray();
            _sources = PortsOfBlocks(content.Wires.Select(wire => wire.Source), world);
            _sinks = PortsOfBlocks(content.Wires.Select(wire => wire.Target), world);
        }

        public Circuit Circuit { get; }

        public Node? Find(string id) => _nodeById.GetValueOrDefault(id);

        public void Step(long tick)
        {
            foreach (BlockPort source in _sources)
            {
                source.OnWire.Value = source.Fit(source.InBlock?.Value ?? 0);
            }

            foreach (Node node in _inWorkingOrder)
            {
                node.Emit(tick);
            }

            foreach (BlockPort sink in _sinks)
            {
                sink.OnWire.Value = sink.Fit(sink.Wires.Sum);
                sink.InBlock?.Drive(sink.OnWire.Value);
            }

            foreach (RememberingNode node in _remembering)
            {
                node.Remember(tick);
            }
        }

        public void Sync(StateCodec codec)
        {
            foreach (Node node in _inDocumentOrder)
            {
                node.Sync(codec);
            }

            foreach (BlockPort sink in _sinks)
            {
                sink.OnWire.Sync(codec);
            }
        }

        /// <summary>Returns the nodes so that each comes after those that it needs. Every such order gives the same signals.</summary>
        private Node[] Sort(string[] ids, Wire[] wires)
        {
            ILookup<string, string> needs = wires
                .Where(wire => _nodeById.ContainsKey(wire.Source.Owner) && Find(wire.Target.Owner) is not RememberingNode { IsStateNode: true })
                .ToLookup(wire => wire.Target.Owner, wire => wire.Source.Owner);
            var sorted = new List<Node>();
            var waiting = new HashSet<string>(ids);
            while (waiting.Count > 0)
            {
                string[] ready = ids.Where(id => waiting.Contains(id) && !needs[id].Any(waiting.Contains)).ToArray();
                Malformed.Unless(ready.Length > 0, "a loop of wires passes through no state node or block");
                sorted.AddRange(ready.Select(id => _nodeById[id]));
                waiting.ExceptWith(ready);
            }

            return sorted.ToArray();
        }

        private BlockPort[] PortsOfBlocks(IEnumerable<Endpoint> ends, World world) => ends
            .Where(end => !_nodeById.ContainsKey(end.Owner))
            .Distinct()
            .Select(end => new BlockPort(
                Circuit.SignalAt(end), world.Find(end.Owner)?.FindSignal(end.Port), Circuit.InputAt(end), Circuit.KindAt(end)))
            .ToArray();

        /// <summary>A wired port of a block. It has no signal in the block if no mechanism is behind it.</summary>
        private sealed record BlockPort(Signal OnWire, Signal? InBlock, WiredInput Wires, SignalKind Kind)
        {
            /// <summary>Returns a value as the wire carries it: within a counter's range, or as 0 or 1.</summary>
            public long Fit(long value)
            {
                if (Kind == SignalKind.Number)
                {
                    return Node.FitNumber(value);
                }

                return value != 0 ? 1 : 0;
            }
        }
    }
}
