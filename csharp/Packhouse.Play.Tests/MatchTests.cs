using System;
using System.IO;
using System.Linq;
using System.Text;
using NUnit.Framework;

namespace Packhouse.Play.Tests
{
    /// <summary>What a game does and reads that no trace covers: events, its own combat, and its own blocks.</summary>
    public sealed class MatchTests
    {
        private const string Plate = "{'id': 'plate', 'type': 'map.plate', 'p': {'at': [-4000, 0]}}";
        private const string Lamp = "{'id': 'lamp', 'type': 'map.art', 'p': {'kind': 'light', 'at': [0, 0], 'radius': 1000, 'droppable': true}}";

        [Test]
        public void AJumpGivesItsEventsOnce()
        {
            Match match = TestMap.Open();
            match.Enter(0, Buttons.Jump);
            Assert.AreEqual(new[] { "Entered", "Jumped" }, match.Run(1));
            Assert.AreEqual(new[] { "Landed floor" }, match.Run(120));
        }

        [Test]
        public void AWiredInputThatOnlyTheGameReadsIsAnEventAndShowsScenery()
        {
            Match match = TestMap.Open($"{Plate}, {Lamp}", wires: "['plate.pressed', 'lamp.show']");
            Block lamp = match.Blocks[^1];
            Assert.IsFalse(match.IsShowing(lamp));
            match.Enter(0, Buttons.Right);
            Assert.AreEqual(new[] { "Entered", "Signal plate pressed", "Signal plate down", "Signal lamp show" }, match.Run(10));
            Assert.IsTrue(match.IsShowing(lamp));
            Assert.AreEqual(1, match.Signal("plate.pressed"));
            Assert.AreEqual(1, match.Find("plate")!.Signal("sensor", "count"));
            Assert.AreEqual(new[] { "Signal plate up" }, match.Run(30));
        }

        [Test]
        public void WiredAmbiencePlaysOnlyWhileItsWireIsOn()
        {
            const string Wind = "{'id': 'wind', 'type': 'map.ambience', 'p': {'kind': 'stock', 'sound': 'wind'}}";
            Match match = TestMap.Open($"{Plate}, {Wind}", wires: "['plate.pressed', 'wind.play']");
            Assert.IsFalse(match.IsShowing(match.Blocks[^1]));
            match.Enter(0, Buttons.Right);
            match.Run(10);
            Assert.IsTrue(match.IsShowing(match.Blocks[^1]));
        }

        [Test]
        public void SceneryWithNoWireShows()
        {
            Match match = TestMap.Open(Lamp);
            Assert.IsTrue(match.IsShowing(match.Blocks[^1]));
        }

        [Test]
        public void OfTwoFightersOnASpawnerOnlyTheFirstTakesItsItem()
        {
            Match match = TestMap.Open("{'id': 'gift', 'type': 'map.spawner', 'p': {'at': [-5000, 0], 'items': ['builtin:shotgun'], 'first': 0}}");
            Fighter first = match.Enter(0);
            match.Enter(0);
            match.Step();
            MatchEvent took = match.Events.Single(happened => happened.Kind == MatchEventKind.TookItem);
            Assert.AreEqual((first, "builtin:shotgun"), (took.Fighter, took.Name));
            Assert.AreEqual(new[] { "Signal gift taken" }, match.Run(5));
        }

        [Test]
        public void AHazardThatKillsIsNamed()
        {
            Match match = TestMap.Open("{'id': 'lava', 'type': 'map.liquid', 'p': {'kind': 'lava', 'x0': -4000, 'y0': 0, 'x1': 0, 'y1': 500}}");
            Fighter fighter = match.Enter(0, Buttons.Right);
            Assert.AreEqual(new[] { "Entered", "Died lava", "Signal lava hit" }, match.Run(20));
            Assert.AreEqual("lava", fighter.KilledBy!.Id);
        }

        [Test]
        public void TheGamesOwnCombatHurtsKillsAndScores()
        {
            Match match = TestMap.Open();
            Fighter victim = match.Enter(0);
            match.Enter(1);
            match.Run(1);
            victim.Hurt(99);
            Assert.AreEqual((1L, 2), (victim.Health, match.Alive));
            victim.Hurt(1);
            victim.Hurt(1);
            Assert.AreEqual((FighterMode.Dead, 1, 1, 1), (victim.Mode, victim.Deaths, match.Alive, match.Score));
            Assert.IsNull(victim.KilledBy);
            Assert.AreEqual(new[] { "Died", "Entered" }, match.Run(600));
            Assert.AreEqual((100L, 2), (victim.Health, match.Alive));
        }

        [Test]
        public void APushRisesExactlyItsHeightAndDriftsUntilItLands()
        {
            Match match = TestMap.Open();
            Fighter fighter = match.Enter(0);
            fighter.Push(speedX: 3000, height: 1234);
            long highest = 0;
            for (; fighter.Mode == FighterMode.Air; match.Step())
            {
                highest = Math.Max(highest, fighter.Position.Y);
            }

            Point landing = fighter.Position;
            match.Run(10);
            Assert.AreEqual(1234, highest);
            Assert.AreEqual(new Point(-5000 + 50 * (match.Tick - 11), 0), landing);
            Assert.AreEqual(landing, fighter.Position);
        }

        [Test]
        public void AWeaponOfTheGameBreaksACrate()
        {
            Match match = TestMap.Open("{'id': 'crate', 'type': 'map.prop', 'p': {'at': [0, 0], 'health': 30}}");
            MapBlock crate = match.MapBlocks.Single(block => block.Overlaps(new Box(-10, 100, 10, 120)));
            crate.Hit(29);
            Assert.IsEmpty(match.Run(1));
            crate.Hit(1);
            Assert.AreEqual(new[] { "Signal crate broken", "Signal crate broke" }, match.Run(1));
            Assert.IsFalse(crate.IsPresent);
        }

        [Test]
        public void AGamesOwnBlockPlaysAndHasTheParametersThatOnlyTheGameKnows()
        {
            const string Spec = @"'game.vent': {'kinds': ['map'], 'effect': 'sim', 'cost': {'low': 1, 'medium': 1, 'high': 1}, 'ports': [],
                'params': [
                    {'name': 'at', 'type': 'point', 'min': -9000, 'max': 9000},
                    {'name': 'smoke', 'type': 'colour', 'default': '#336699ff', 'effect': 'look'},
                    {'name': 'puffs', 'type': 'integer', 'min': 0, 'max': 9, 'expr': true, 'effect': 'look'}],
                'behaviours': [
                    {'use': 'shape', 'params': {'at': 'at'}, 'constants': {'radius': 500}, 'ports': {}},
                    {'use': 'hazard', 'params': {}, 'constants': {'damage': 60}, 'ports': {}}]},";
            const string Vent = @"{'id': 'vent', 'type': 'game.vent', 'p': {'at': [-5000, 500],
                'puffs': {'expr': [{'input': 'alive', 'unit': 'count'}], 'unit': 'count', 'else': 7, 'min': 0, 'max': 9}}}";
            string exported = File.ReadAllText("conformance/runtime/profile.json");
            int blocks = exported.IndexOf('{', exported.IndexOf("\"blocks\":{", StringComparison.Ordinal));
            var profile = EngineProfile.Parse(Encoding.UTF8.GetBytes(exported.Insert(blocks + 1, Spec.Replace('\'', '"'))));

            var content = Content.Load(TestMap.PackOf(Vent), profile);
            var match = new Match(content, new PlayOptions());
            Fighter fighter = match.Enter(0);
            match.Run(10);
            Block vent = match.Blocks[^1];
            Assert.AreEqual(90, fighter.Health);
            Assert.AreEqual(new Colour(0x336699ff), vent["smoke"].Colour);
            Assert.AreEqual(1, vent["puffs"].Number);
            Assert.IsTrue(vent["sparks"]["count"][3].IsNone);
            Assert.AreEqual(7, new Match(content, new PlayOptions { Formulas = false }).Blocks[^1]["puffs"].Number);
        }

        [Test]
        public void TheBudgetDropsSceneryAndNeverWhatAffectsPlay()
        {
            string crates = Repeat(290, "{'id': 'crateN', 'type': 'map.prop', 'p': {'at': [0, 0]}}");
            string blocks = $"{crates}, {Repeat(30, Lamp.Replace("lamp", "lampN"))}";
            Match low = TestMap.Open(blocks, options: new PlayOptions { Tier = Tier.Low });
            Match high = TestMap.Open(blocks);

            // The floor and the crates cost 581 of the low tier's 600, and a lamp costs 3. The first lamps go first.
            string[] lamps = low.Blocks.Where(block => block.Has("decor")).Select(block => block.Id).ToArray();
            Assert.AreEqual(Enumerable.Range(24, 6).Select(number => $"lamp{number}"), lamps);
            Assert.AreEqual(30, high.Blocks.Count(block => block.Has("decor")));
            Assert.AreEqual(high.StateHash, low.StateHash);

            Match over = TestMap.Open($"{blocks}, {crates.Replace("'crate", "'box")}", options: new PlayOptions { Tier = Tier.Low });
            Assert.AreEqual(3 + 580, over.Blocks.Count);
        }

        [TestCase("'type': 'map.solid', 'p': {'x0': 0, 'y0': 2000, 'x1': 900, 'y1': 2300}", true, false)]
        [TestCase("'type': 'map.solid', 'p': {'x0': 0, 'y0': 2000, 'x1': 900, 'y1': 2300, 'oneWay': true}", false, true)]
        [TestCase("'type': 'map.traverse', 'p': {'kind': 'ladder', 'x': 0, 'y0': 0, 'y1': 5000}", false, false)]
        public void ABlockSaysWhatColliderItsOutlinesNeed(string written, bool isSolid, bool isOneWay)
        {
            MapBlock block = TestMap.Open($"{{'id': 'part', {written}}}").Find("part")!;
            Assert.AreEqual((1, isSolid, isOneWay), (block.Outlines.Count, block.IsSolid, block.IsOneWay));
        }

        [TestCase("utf-8")]
        [TestCase("utf-16")]
        public void AProfileThatWasSavedWithAByteOrderMarkIsRead(string encoding)
        {
            string text = "\uFEFF" + File.ReadAllText("conformance/runtime/profile.json").Replace("\n", "\r\n");
            Assert.AreEqual(Trace.Profile.Name, EngineProfile.Parse(Encoding.GetEncoding(encoding).GetBytes(text)).Name);
        }

        [Test]
        public void AProfileThatIsNotJsonIsNamed()
        {
            string message = Assert.Throws<InvalidContentException>(() => EngineProfile.Parse(Array.Empty<byte>())).Message;
            StringAssert.StartsWith("The profile is not JSON", message);
        }

        [Test]
        public void AMistakeOfTheGameIsNamed()
        {
            Match match = TestMap.Open();
            StringAssert.Contains("has 2 spawns", Assert.Throws<ArgumentOutOfRangeException>(() => match.AddFighter(2)).Message);
            var error = Assert.Throws<InvalidContentException>(() => EngineProfile.Parse(Encoding.UTF8.GetBytes("{}")));
            StringAssert.Contains("studio profile export", error.Message);
        }

        private static string Repeat(int count, string block) =>
            string.Join(", ", Enumerable.Range(0, count).Select(number => block.Replace("N'", $"{number}'")));
    }
}
