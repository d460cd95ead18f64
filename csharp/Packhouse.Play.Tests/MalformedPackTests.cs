using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;
using NUnit.Framework;
using Packhouse.Play.Figures;

namespace Packhouse.Play.Tests
{
    public sealed class MalformedPackTests
    {
        private const string Belt = "{'id': 'belt', 'type': 'map.belt', 'p': {'x0': 0, 'y0': 0, 'x1': 900, 'y1': 200, 'speed': SPEED}}";
        private const string Ors = "{'id': 'a', 'type': 'logic.or', 'p': {}}, {'id': 'b', 'type': 'logic.or', 'p': {}}";

        // PACKHOUSE_MUTATIONS=2000 makes a long search of it.
        private static readonly int MutationsOfEachPack = int.Parse(
            Environment.GetEnvironmentVariable("PACKHOUSE_MUTATIONS") ?? "25", CultureInfo.InvariantCulture);

        private static readonly JsonValue[] OddValues = JsonValue.Parse(
            "[0, 1, -1, 2, 60, 10000, 36000, 1000000, -1000000, 2147483647, -9007199254740991, 1.5, true, false, null, \"\", \"x\", [], {}, [0, 0]]")
            .AsList().ToArray();

        public static IEnumerable<string> Traces => Trace.All.Where(name => !name.EndsWith("-left", StringComparison.Ordinal));

        [TestCase("{'id': 'x', 'type': 'map.wormhole', 'p': {}}", "", "", "x: the profile declares no map.wormhole for a map")]
        [TestCase("{'id': 'floor', 'type': 'map.switch', 'p': {'at': [0, 0]}}", "", "", "\"floor\" is not an id, or is used twice")]
        [TestCase("{'id': 'x', 'type': 'map.switch', 'p': {}}", "", "", "x: at: it is missing")]
        [TestCase("{'id': 'x', 'type': 'map.switch', 'p': {'at': [0, 0], 'size': 1}}", "", "", "x: the profile does not declare \"size\"")]
        [TestCase("{'id': 'x', 'type': 'map.switch', 'p': {'at': [0, 1000001]}}", "", "", "x: at: 1000001 is not from -1000000 to 1000000")]
        [TestCase("{'id': 'x', 'type': 'map.switch', 'p': {'at': [0, 0]}, 'gore': ['low']}", "", "", "x: it changes play, so it cannot be limited")]
        [TestCase("{'id': 'x', 'type': 'map.solid', 'p': {'x0': 5, 'y0': 0, 'x1': 1, 'y1': 9}}", "", "", "does not hold")]
        [TestCase("{'id': 'x', 'type': 'map.frame', 'p': {'x0': 0, 'y0': 0, 'x1': 9000, 'y1': 9000}}", "", "", "it has 2 of map.frame")]
        [TestCase("", Ors, "['a.out', 'b.in'], ['b.out', 'a.in']", "a loop of wires passes through no state node or block")]
        [TestCase("", Ors, "['a.in', 'b.out']", "no wire can lead from a.in to b.out")]
        public void AFailedLoadNamesTheCauseAndIsReported(string blocks, string nodes, string wires, string cause)
        {
            var outcomes = new List<string>();
            Assert.IsFalse(Content.TryLoad(HandOut(TestMap.PackOf(blocks, nodes, wires), outcomes), Trace.Profile, out _, out string? problem));
            StringAssert.StartsWith("map/test: ", problem);
            StringAssert.Contains(cause, problem);
            Assert.AreEqual(new[] { "failed" }, outcomes);
        }

        [TestCase("{'op': 'add'}", "lacks an operand")]
        [TestCase("", "does not give one result")]
        [TestCase("{'const': 4294967296, 'unit': 'plain'}", "does not fit in 32 bits")]
        [TestCase("{'input': 'tier', 'unit': 'count'}", "cannot read the tier")]
        public void AMalformedFormulaFailsTheLoad(string program, string cause)
        {
            string formula = $"{{'expr': [{program}], 'unit': 'length/s', 'else': 0, 'min': -5000, 'max': 5000}}";
            var error = Assert.Throws<InvalidContentException>(() => TestMap.Open(Belt.Replace("SPEED", formula)));
            StringAssert.Contains(cause, error.Message);
        }

        [Test]
        public void AGoodLoadIsLeftForTheGameToConfirm()
        {
            var outcomes = new List<string>();
            Assert.IsTrue(Content.TryLoad(HandOut(TestMap.PackOf(), outcomes), Trace.Profile, out Content? content, out _));
            Assert.AreEqual("Test", content!.Title);
            Assert.IsEmpty(outcomes);
        }

        [TestCaseSource(nameof(Traces))]
        public void AMutatedPackFailsToLoadOrPlaysWithNoException(string name)
        {
            var trace = new Trace(name);
            var random = new Random((int)Fnv.Of(name));
            JsonValue original = trace.Json["pack"];
            int failedLoads = 0;
            for (int trial = 0; trial < MutationsOfEachPack; trial++)
            {
                JsonValue[] parts = PartsOf(original["document"]).Skip(1).ToArray();
                JsonValue document = Mutate(original["document"], random.Next(parts.Length), parts, random);
                JsonValue pack = JsonValue.Of(original.AsMap(), member => member == original["document"] ? document : member);
                try
                {
                    if (Content.TryLoad(HandOut(trace.Open(pack), new List<string>()), Trace.Profile, out Content? content, out _))
                    {
                        Play(content, random);
                    }
                    else
                    {
                        failedLoads++;
                    }
                }
                catch (Exception error)
                {
                    Assert.Fail($"{error}\nin {document}");
                }
            }

            Assert.Greater(failedLoads, 0);
        }

        private static PackHandle HandOut(Pack pack, List<string> outcomes) => new(
            pack,
            outcome =>
            {
                outcomes.Add(outcome);
                return Task.CompletedTask;
            },
            () => { });

        private static void Play(Content content, Random random)
        {
            var options = new PlayOptions
            {
                Seed = random.Next(),
                Tier = (Tier)random.Next(3),
                Gore = (GoreLevel)random.Next(3),
                Formulas = random.Next(4) > 0,
            };
            if (content.Kind != "map")
            {
                var figure = new Figure(content, options, gloat: random.Next(2) == 0);
                for (int trial = 0; trial < 20; trial++)
                {
                    figure.Read(random.Next((int)figure.Length + 2));
                }

                return;
            }

            var match = new Match(content, options);
            foreach (int spawn in Enumerable.Range(0, Math.Min(match.Spawns.Count, 4)))
            {
                match.AddFighter(spawn);
            }

            for (int trial = 0; trial < 10; trial++)
            {
                SnapshotTests.PlayAtRandom(match, random, ticks: 15);
            }

            _ = SnapshotTests.Describe(match);
            Assert.IsTrue(match.TryRestore(match.SaveSnapshot()));
        }

        /// <summary>Returns a value and all that is inside it, depth first.</summary>
        private static IEnumerable<JsonValue> PartsOf(JsonValue value) => ChildrenOf(value).SelectMany(PartsOf).Prepend(value);

        private static IEnumerable<JsonValue> ChildrenOf(JsonValue value) => value.Kind switch
        {
            JsonKind.List => value.AsList(),
            JsonKind.Map => value.AsMap().Values,
            _ => Enumerable.Empty<JsonValue>(),
        };

        /// <summary>Returns a copy of a document in which one of its parts is removed or replaced.</summary>
        private static JsonValue Mutate(JsonValue document, int partsToPass, JsonValue[] parts, Random random)
        {
            return CopyChildren(document);

            JsonValue? Copy(JsonValue value) => partsToPass-- == 0 ? Replace(value, parts, random) : CopyChildren(value);

            JsonValue CopyChildren(JsonValue value) => value.Kind switch
            {
                JsonKind.List => JsonValue.Of(value.AsList().Select(Copy).OfType<JsonValue>().ToList()),
                JsonKind.Map => JsonValue.Of(
                    value.AsMap().ToDictionary(member => member.Key, member => Copy(member.Value)).Where(member => member.Value is not null),
                    member => member!),
                _ => value,
            };
        }

        /// <summary>Returns nothing, an odd value, or another part of the same kind, which is likelier to pass the checks.</summary>
        private static JsonValue? Replace(JsonValue value, JsonValue[] parts, Random random)
        {
            JsonValue[] choices = random.Next(4) switch
            {
                0 => Array.Empty<JsonValue>(),
                1 => OddValues,
                2 => OddValues.Where(odd => odd.Kind == value.Kind).ToArray(),
                _ => parts.Where(part => part.Kind == value.Kind).ToArray(),
            };
            return choices.ElementAtOrDefault(random.Next(choices.Length));
        }
    }
}
