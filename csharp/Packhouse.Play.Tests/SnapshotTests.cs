using System;
using System.Collections.Generic;
using System.Linq;
using NUnit.Framework;
using Packhouse.Cli;

namespace Packhouse.Play.Tests
{
    public sealed class SnapshotTests
    {
        private const string Lift = "{'id': 'lift', 'type': 'map.mover', 'p': {'at': [0, 2000], 'path': [[0, 4000]]}}";

        public static IEnumerable<string> Traces => Trace.Maps;

        /// <summary>Mirroring a trace adds nothing to these tests, and they are slow.</summary>
        public static IEnumerable<string> UnmirroredTraces => Trace.Maps.Where(name => !name.EndsWith("-left", StringComparison.Ordinal));

        [TestCaseSource(nameof(Traces))]
        public void AMatchThatRollsBackOnEveryTickKeepsPythonsHashes(string name)
        {
            var trace = new Trace(name);
            MapRecording recording = trace.RecordMap();
            Match match = recording.Match;
            var random = new Random(1);
            for (; match.Tick <= trace.LastTick; recording.Step())
            {
                byte[] snapshot = match.SaveSnapshot();
                PlayAtRandom(match, random, ticks: 7);
                Assert.IsTrue(match.TryRestore(snapshot));
                Assert.AreEqual(trace.StateHashAt(match.Tick), match.StateHash, $"at tick {match.Tick}");
            }
        }

        [TestCaseSource(nameof(UnmirroredTraces))]
        public void APhoneOfAnotherTierCanJoinOnAnyTick(string name)
        {
            var trace = new Trace(name);
            Content content = trace.Load();
            PlayOptions options = trace.Options;
            options.Tier = Tier.Low;
            options.Gore = GoreLevel.Low;
            var host = new Match(content, trace.Options);
            foreach (int spawn in Enumerable.Range(0, Math.Min(host.Spawns.Count, 4)))
            {
                host.AddFighter(spawn);
            }

            for (int tick = 0; tick < 120; tick++)
            {
                var joiner = new Match(content, options);
                Assert.IsTrue(joiner.TryRestore(host.SaveSnapshot()));
                Assert.AreEqual(Describe(host), Describe(joiner), $"at tick {tick}");

                // The buttons change five times a second.
                PlayAtRandom(host, new Random(tick / 12), ticks: 1);
                PlayAtRandom(joiner, new Random(tick / 12), ticks: 1);
                Assert.AreEqual(host.StateHash, joiner.StateHash, $"after tick {tick}");
                Assert.AreEqual(EventsOfPlay(host), EventsOfPlay(joiner), $"after tick {tick}");
            }
        }

        [Test]
        public void EveryChangedBitAndEveryCutIsRefusedAndChangesNothing()
        {
            Match match = TestMap.Open(Lift);
            match.Enter(0, Buttons.Right);
            byte[] snapshot = match.SaveSnapshot();
            match.Run(20);
            uint hash = match.StateHash;
            for (int bit = 0; bit < 8 * snapshot.Length; bit++)
            {
                byte[] damaged = snapshot.ToArray();
                damaged[bit / 8] ^= (byte)(1 << (bit % 8));
                Assert.IsFalse(match.TryRestore(damaged));
                Assert.IsFalse(match.TryRestore(snapshot.AsSpan(0, bit / 8)));
            }

            Assert.IsFalse(match.TryRestore(snapshot.Concat(new byte[8]).ToArray()));
            Assert.AreEqual(hash, match.StateHash);
            Assert.IsTrue(match.TryRestore(snapshot));
        }

        [Test]
        public void ASnapshotOfAnotherPackSeedOrFormulaSwitchIsRefused()
        {
            byte[] snapshot = TestMap.Open(Lift).SaveSnapshot();
            Assert.IsTrue(TestMap.Open(Lift).TryRestore(snapshot));
            Assert.IsFalse(TestMap.Open(Lift.Replace("4000", "4001")).TryRestore(snapshot));
            Assert.IsFalse(TestMap.Open(Lift, options: new PlayOptions { Seed = 1 }).TryRestore(snapshot));
            Assert.IsFalse(TestMap.Open(Lift, options: new PlayOptions { Formulas = false }).TryRestore(snapshot));
            Assert.IsFalse(TestMap.Open(Lift).TryRestore(WithWord(snapshot, index: 1, Trace.Profile.SimVersion + 1)));
        }

        [TestCaseSource(nameof(UnmirroredTraces))]
        public void AWrongWordWithTheRightChecksumIsRefusedOrPlays(string name)
        {
            var trace = new Trace(name);
            MapRecording recording = trace.RecordMap();
            recording.HashTo(trace.LastTick / 2);
            Match match = recording.Match;
            byte[] snapshot = match.SaveSnapshot();
            uint hash = match.StateHash;
            var random = new Random(1);
            long[] wrongWords = { -1, 0, 1, 2, 3, 4, 5, 65, 1 << 24, -(1 << 24), int.MaxValue, 1L << 44, long.MinValue, long.MaxValue };
            for (int index = 0; index < snapshot.Length / sizeof(long) - 1; index++)
            {
                foreach (long word in wrongWords.OrderBy(_ => random.Next()).Take(4))
                {
                    if (match.TryRestore(WithWord(snapshot, index, word)))
                    {
                        PlayAtRandom(match, random, ticks: 3);
                        _ = Describe(match);
                        Assert.IsFalse(match.TryRestore(WithWord(snapshot, index: 0, 0)));
                        Assert.IsTrue(match.TryRestore(snapshot));
                    }

                    Assert.AreEqual(hash, match.StateHash, $"with {word} as word {index}");
                }
            }
        }

        [Test]
        public void ARollbackKeepsTheGamesFightersAndAllocatesNothing()
        {
            Match match = TestMap.Open(Lift);
            Fighter first = match.Enter(0);
            byte[] withOne = match.SaveSnapshot();
            Fighter second = match.Enter(1);
            byte[] withTwo = match.SaveSnapshot();
            Assert.IsTrue(match.TryRestore(withOne));
            Assert.AreEqual(new[] { first }, match.Fighters);

            long before = GC.GetAllocatedBytesForCurrentThread();
            bool isRestored = match.TryRestore(withTwo);
            int size = match.SaveSnapshot(withTwo);
            Assert.AreEqual(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Assert.IsTrue(isRestored);
            Assert.AreEqual(new[] { first, second }, match.Fighters);
            Assert.AreEqual(FighterState.WordCount * sizeof(long), size - withOne.Length);
            Assert.Throws<ArgumentException>(() => match.SaveSnapshot(withOne));
        }

        /// <summary>Gives each fighter random buttons, and holds them for some ticks.</summary>
        internal static void PlayAtRandom(Match match, Random random, int ticks)
        {
            foreach (Fighter fighter in match.Fighters)
            {
                fighter.Steer((Buttons)random.Next(64));
            }

            for (int tick = 0; tick < ticks; tick++)
            {
                match.Step();
            }
        }

        /// <summary>Returns all that a game would draw of the blocks that affect play, and of the fighters.</summary>
        internal static string Describe(Match match)
        {
            IEnumerable<string> blocks = match.MapBlocks
                .Select(block => $"{block.Bounds} {block.IsOn} {block.IsPresent} {block.Item} {block.BeltSpeed}");
            IEnumerable<string> fighters = match.Fighters
                .Select(fighter => $"{fighter.Bounds} {fighter.Mode} {fighter.Health} {fighter.KilledBy?.Id}");
            return string.Join("\n", blocks.Concat(fighters));
        }

        /// <summary>Leaves out the signals of scenery, which a low tier may not have.</summary>
        private static string[] EventsOfPlay(Match match) => match.Events
            .Where(happened => happened.Block?.Spec.IsLook != true)
            .Select(happened => $"{happened.Kind} {happened.Block?.Id} {happened.Name}")
            .ToArray();

        private static byte[] WithWord(byte[] snapshot, int index, long word)
        {
            var words = new StateWriter();
            for (int place = 0; place < snapshot.Length / sizeof(long) - 1; place++)
            {
                words.Write(place == index ? word : BitConverter.ToInt64(snapshot, place * sizeof(long)));
            }

            words.Write(words.Hash);
            return Enumerable.Range(0, words.Count).SelectMany(place => BitConverter.GetBytes(words[place])).ToArray();
        }
    }
}
