using System.Collections.Generic;
using System.Linq;
using System.Text;
using Packhouse.Cli;

namespace Packhouse.Play.Tests
{
    /// <summary>Builds small maps from compiled JSON, written with single quotes. Each has a floor at y = 0, and two spawns on it.</summary>
    internal static class TestMap
    {
        private const string UsualBlocks = @"
            {'id': 'frame', 'type': 'map.frame', 'p': {'x0': -20000, 'y0': -5000, 'x1': 20000, 'y1': 15000}},
            {'id': 'floor', 'type': 'map.solid', 'p': {'x0': -10000, 'y0': -1000, 'x1': 10000, 'y1': 0}},
            {'id': 'spawns', 'type': 'map.spawns', 'p': {'points': [[-5000, 0], [5000, 0]]}}";

        public static Pack PackOf(string blocks = "", string nodes = "", string wires = "")
        {
            string all = blocks.Length == 0 ? UsualBlocks : $"{UsualBlocks}, {blocks}";
            string document = $"{{'title': 'Test', 'blocks': [{all}], 'logic': {{'nodes': [{nodes}], 'wires': [{wires}]}}}}";
            string pack = $"{{'format': 1, 'item': 'map/test', 'api': 1, 'assets': {{}}, 'deps': {{}}, 'document': {document}}}";
            byte[] bytes = Encoding.UTF8.GetBytes(pack.Replace('\'', '"'));
            return PackFiles.Open(Hashes.Of(bytes), "android", _ => bytes, _ => bytes);
        }

        public static Match Open(string blocks = "", string nodes = "", string wires = "", PlayOptions? options = null) =>
            new(Content.Load(PackOf(blocks, nodes, wires), Trace.Profile), options ?? new PlayOptions());

        /// <summary>Runs some ticks, and returns their events as text, such as <c>Signal plate down</c>.</summary>
        public static List<string> Run(this Match match, int ticks)
        {
            var events = new List<string>();
            for (int tick = 0; tick < ticks; tick++)
            {
                match.Step();
                events.AddRange(match.Events.Select(happened => $"{happened.Kind} {happened.Block?.Id} {happened.Name}".Trim()));
            }

            return events;
        }

        public static Fighter Enter(this Match match, int spawn, Buttons buttons = Buttons.None)
        {
            Fighter fighter = match.AddFighter(spawn);
            fighter.Steer(buttons);
            return fighter;
        }
    }
}
