using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The wires of a logic graph, checked against their ports, and the signal at each of their ends.</summary>
    internal sealed class Circuit
    {
        private readonly Dictionary<Endpoint, Signal> _signals = new();
        private readonly Dictionary<Endpoint, SignalKind> _kinds = new();
        private readonly ILookup<Endpoint, Endpoint> _sourcesByTarget;

        public Circuit(Content content)
        {
            Malformed.Unless(content.Nodes.Length <= content.Profile.Limit("logicNodes"), "its logic has too many nodes");
            Malformed.Unless(content.Wires.Length <= content.Profile.Limit("wires"), "its logic has too many wires");
            var owners = content.Blocks.Concat(content.Nodes).ToDictionary(owner => owner.Id);
            foreach ((Endpoint source, Endpoint target) in content.Wires)
            {
                Port? from = FindPort(owners, source);
                Port? to = FindPort(owners, target);
                if (from is null || to is null || from.IsInput || !to.IsInput || from.Kind != to.Kind)
                {
                    throw Malformed.Because($"no wire can lead from {source} to {target}");
                }

                _kinds[source] = from.Kind;
                _kinds[target] = from.Kind;
            }

            _sourcesByTarget = content.Wires.ToLookup(wire => wire.Target, wire => wire.Source);
        }

        public IReadOnlyDictionary<Endpoint, Signal> Signals => _signals;

        public Signal? Find(Endpoint endpoint) => _signals.GetValueOrDefault(endpoint);

        public Signal SignalAt(Endpoint endpoint)
        {
            _signals.TryAdd(endpoint, new Signal());
            return _signals[endpoint];
        }

        public WiredInput InputAt(Endpoint target) => new(_sourcesByTarget[target].Select(SignalAt).ToArray());

        /// <summary>Returns the kind of signal at one end of a wire.</summary>
        public SignalKind KindAt(Endpoint endpoint) => _kinds[endpoint];

        private static Port? FindPort(Dictionary<string, Block> owners, Endpoint endpoint) =>
            owners.TryGetValue(endpoint.Owner, out Block? owner) ? Ports.Of(owner).GetValueOrDefault(endpoint.Port) : null;
    }
}
