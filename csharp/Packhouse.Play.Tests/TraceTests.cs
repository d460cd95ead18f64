using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using NUnit.Framework;
using Packhouse.Cli;

namespace Packhouse.Play.Tests
{
    public sealed class TraceTests
    {
        public static IEnumerable<string> Traces => Trace.All;

        public static IEnumerable<string> MapTraces => Trace.Maps;

        [TestCaseSource(nameof(Traces))]
        public void EveryTickHasPythonsHash(string name)
        {
            var trace = new Trace(name);
            Recording recording = trace.Record();
            for (; recording.Tick <= trace.LastTick; recording.Step())
            {
                var words = new StateWriter();
                recording.WriteState(words);
                Assert.AreEqual(trace.StateHashAt(recording.Tick), words.Hash, $"at tick {recording.Tick}");
            }

            Assert.AreEqual(trace.Json["stateHash"].AsText(), trace.Record().HashTo(trace.LastTick).State.ToString());
        }

        [TestCaseSource(nameof(MapTraces))]
        public void EveryWordOfAMapAndOfItsLookIsPythons(string name)
        {
            var trace = new Trace(name);
            string[] names = trace.Json.TextsOrEmpty("names");
            long[] expected = new long[names.Length];
            Recording recording = trace.Record();
            foreach (string changes in trace.Json.TextsOrEmpty("changes"))
            {
                foreach (string[] change in changes.Split(' ').Select(text => text.Split('=')))
                {
                    expected[int.Parse(change[0], CultureInfo.InvariantCulture)] = long.Parse(change[1], CultureInfo.InvariantCulture);
                }

                var words = new StateWriter();
                recording.WriteState(words);
                recording.WriteLook(words);
                Assert.AreEqual(names.Length, words.Count);
                int wrong = Enumerable.Range(0, names.Length).Where(index => words[index] != expected[index]).DefaultIfEmpty(-1).First();
                if (wrong >= 0)
                {
                    Assert.Fail($"At tick {recording.Tick}, {names[wrong]} is {words[wrong]}, and Python has {expected[wrong]}.");
                }

                recording.Step();
            }

            Assert.AreEqual(trace.Json["lookHash"].AsText(), trace.Record().HashTo(trace.LastTick).Look.ToString());
        }

        [TestCaseSource(nameof(MapTraces))]
        public void NoTickOfAMapAllocates(string name)
        {
            var trace = new Trace(name);

            // Another match warms the code. This one's own lists must have room from its first tick.
            trace.Record().HashTo(trace.LastTick);
            MapRecording recording = trace.RecordMap();
            long before = GC.GetAllocatedBytesForCurrentThread();
            while (recording.Tick < trace.LastTick)
            {
                recording.Step();
            }

            Assert.AreEqual(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
}
