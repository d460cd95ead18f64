using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Lists the ports of a block or node.</summary>
    internal static class Ports
    {
        /// <summary>Returns them all, by name. A declared port replaces a named port of the same name.</summary>
        public static Dictionary<string, Port> Of(Block block)
        {
            var ports = new Dictionary<string, Port>();
            foreach (Port port in Named(block).Concat(block.Spec.Ports))
            {
                ports[port.Name] = port;
            }

            return ports;
        }

        /// <summary>Returns those that an author names in parameters: a timeline's cues, and a machine's states and triggers.</summary>
        public static IEnumerable<Port> Named(Block block)
        {
            Value machine = block.Slots("machine");
            IEnumerable<Port> cues = block.Slots("schedule")["cues"].Items
                .Select(cue => new Port(cue["name"].Text, IsInput: false, cue["for"].Number != 0 ? SignalKind.Level : SignalKind.Pulse));
            IEnumerable<Port> states = machine["states"].Items.Select(state => new Port(state.Text, IsInput: false, SignalKind.Level));
            IEnumerable<Port> triggers = machine["transitions"].Items.Select(move => new Port(move["on"].Text, IsInput: true, SignalKind.Pulse));
            return cues.Where(IsNamed).Concat(states).Concat(triggers.Where(IsNamed));
        }

        private static bool IsNamed(Port port) => port.Name.Length > 0;
    }
}
