using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using NUnit.Framework;
using Packhouse.Cli;
using Packhouse.Play.Figures;

namespace Packhouse.Play.Tests
{
    /// <summary>What a game does with a figure that no script does. The traces compare the frames themselves with Python's.</summary>
    public sealed class FigureTests
    {
        public static IEnumerable<string> FigureTraces => Trace.All.Except(Trace.Maps);

        [TestCaseSource(nameof(FigureTraces))]
        public void TicksCanBeReadInAnyOrder(string name)
        {
            Figure inOrder = FigureOf(name);
            uint[] expected = Enumerable.Range(0, 150).Select(tick => HashAt(inOrder, tick)).ToArray();
            Figure shuffled = FigureOf(name);
            var random = new Random(1);
            foreach (int tick in Enumerable.Range(0, expected.Length).OrderBy(_ => random.Next()))
            {
                Assert.AreEqual(expected[tick], HashAt(shuffled, tick), $"at tick {tick}");
            }
        }

        [TestCaseSource(nameof(FigureTraces))]
        public void TicksOutsideItsTimeHoldTheNearestPicture(string name)
        {
            Figure figure = FigureOf(name);
            Assert.AreEqual(HashAt(figure, 0), HashAt(figure, long.MinValue));
            Assert.AreEqual(HashAt(figure, figure.Wearer is null ? figure.Length : int.MaxValue), HashAt(figure, long.MaxValue));
        }

        [TestCaseSource(nameof(FigureTraces))]
        public void NoTickAllocatesOnceWarm(string name)
        {
            Figure figure = FigureOf(name);
            Play(figure, 0, 200);
            long before = GC.GetAllocatedBytesForCurrentThread();
            Play(figure, 0, 200);
            Assert.AreEqual(0, GC.GetAllocatedBytesForCurrentThread() - before);
        }

        [TestCase(0, 1300)]
        [TestCase(1850, 650)]
        [TestCase(3700, 0)]
        [TestCase(9000, 0)]
        public void ASkinsSoundFadesToNothingAtItsRange(int distance, int volume)
        {
            Figure skin = FigureOf("skin-sounds-right");
            skin.Wearer!.Trigger(10, WearerEvent.Attack);
            Assert.AreEqual(volume, skin.Read(10).Sounds[0].VolumeAt(distance));
        }

        [Test]
        public void ReadTakesTimeOnScreen()
        {
            // The story runs at 0.3 from its tick 9, and holds each picture for 3 ticks from its tick 22.
            Figure film = FigureOf("film-camera-right");
            long[] storyTicks = Enumerable.Range(0, (int)film.Length + 1).Select(tick => film.Read(tick).StoryTick).ToArray();
            CollectionAssert.AreEqual(new long[] { 8, 9, 9, 9, 9, 10, 10, 10, 11 }, storyTicks.Skip(8).Take(9));
            CollectionAssert.AreEqual(new long[] { 21, 22, 22, 22, 25 }, storyTicks.SkipWhile(tick => tick < 21).Take(5));
            Assert.AreEqual(70, storyTicks.Last());
        }

        [TestCase(1)]
        [TestCase(-1)]
        public void ASkinFollowsATauntsActorOnItsMirroredStage(int facing)
        {
            var origin = new Point(-7000, 2500);
            FigureBody actor = FigureOf("taunt-juggling-right").Read(30).Actors[0].Body;
            Figure skin = FigureOf("skin-outfit-right");
            skin.Wearer!.Follow(900, origin, facing, actor);
            IEnumerable<Point> expected = actor.Bones.Select(bone => origin + new Point(facing * bone.End.X, bone.End.Y));
            CollectionAssert.AreEqual(expected, skin.Read(900).Actors[0].Body.Bones.Select(bone => bone.End));
        }

        [Test]
        public void ASkinTakesTheGamesOwnPose()
        {
            Figure skin = FigureOf("skin-outfit-right");
            skin.Wearer!.Move(5, new Point(100, -300), -1, skin.Pose("builtin:jump"));
            FigureBody body = skin.Read(9).Actors[0].Body;
            CollectionAssert.AreEqual(skin.Pose("builtin:jump"), body.Angles);
            CollectionAssert.AreNotEqual(skin.Pose("builtin:rest"), body.Angles);
            Assert.AreEqual((100L, -300L, -1), (body.Bones[0].Start.X, body.Lift, body.Facing));
        }

        [TestCase(40)]
        [TestCase(700)]
        public void ASkinsFrameDoesNotDependOnWhatWasReadBefore(int lastTick)
        {
            Figure watched = FigureOf("skin-outfit-right");
            Play(watched, 0, lastTick);
            Figure unwatched = FigureOf("skin-outfit-right");
            for (int tick = 0; tick <= lastTick; tick++)
            {
                Steer(unwatched.Wearer!, tick);
            }

            Assert.AreEqual(HashAt(unwatched, lastTick), HashAt(watched, lastTick));
            Assert.AreEqual(HashAt(unwatched, 10), HashAt(watched, 10));
        }

        [Test]
        public void AMoveAtAnEarlierTickUndoesTheLaterMovesAndEvents()
        {
            Figure straight = FigureOf("skin-outfit-right");
            Play(straight, 0, 60);
            Figure rolledBack = FigureOf("skin-outfit-right");
            Play(rolledBack, 0, 54);
            for (int tick = 55; tick < 66; tick++)
            {
                rolledBack.Wearer!.Move(tick, new Point(0, 99 * tick), 1);
                rolledBack.Wearer.Trigger(tick, WearerEvent.Land);
                rolledBack.Read(tick);
            }

            rolledBack.Wearer!.Trigger(58, WearerEvent.Attack);
            Play(rolledBack, 55, 60);
            Assert.AreEqual(HashAt(straight, 60), HashAt(rolledBack, 60));
        }

        [Test]
        public void TheGamesSpeedTakesThePlaceOfTheClips()
        {
            // The embers come at 7 a second, and one more for each metre a second.
            Figure skin = FigureOf("skin-outfit-right");
            skin.Wearer!.Move(0, default, 1);
            int standing = skin.Read(100).Particles.Count;
            skin.Wearer.Set("speed", 50 * Units.Metre);
            Assert.Greater(skin.Read(100).Particles.Count, 4 * standing);
        }

        [Test]
        public void AFigureSaysWhatItIsFor()
        {
            Figure film = FigureOf("film-gore-right");
            Assert.AreEqual((true, false), (film.PlaysIn("builtin:open"), film.PlaysIn("builtin:ledge")));
            Assert.AreEqual((true, false), (FigureOf("taunt-juggling-right").HasGloat, film.HasGloat));
            Assert.AreEqual("builtin:revolver", FigureOf("skin-weapon-right").Weapon);
            Assert.IsNull(FigureOf("skin-outfit-right").Weapon);
            Assert.IsNull(film.Wearer);
        }

        [Test]
        public void AGameReadsABlocksFormulaAsItWasOnTheLastTickRead()
        {
            Figure film = FigureOf("film-camera-right");
            Value width = film.Blocks.Single(block => block.Id == "close")["width"];
            film.Read(6);
            Assert.AreEqual(4900, width.Number);
        }

        [Test]
        public void TheGamesOwnMistakesAreNamed()
        {
            Wearer wearer = FigureOf("skin-outfit-right").Wearer!;
            StringAssert.Contains("running", Assert.Throws<ArgumentException>(() => wearer.Activity = "run").Message);
            StringAssert.Contains("health", Assert.Throws<ArgumentException>(() => wearer.Set("life", 1)).Message);
            StringAssert.Contains("13 angles", Assert.Throws<ArgumentException>(() => wearer.Move(0, default, 1, new long[2])).Message);
            StringAssert.Contains("is a map", Assert.Throws<ArgumentException>(() => FigureOf(Trace.Maps.First())).Message);
        }

        [Test]
        public void ADamagedTakeFailsTheLoadOrPlays()
        {
            var trace = new Trace("film-motion-right");
            byte[] take = Convert.FromBase64String(trace.Json["assets"].AsList().Single().AsText());
            for (int length = 0; length < take.Length; length++)
            {
                Assert.IsFalse(PlaysWith(trace, take.Take(length).ToArray()), $"cut to {length} bytes");
            }

            var plays = new List<bool>();
            for (int index = 0; index < 30; index++)
            {
                foreach (byte value in new byte[] { 0, 2, 128, 255 })
                {
                    byte[] damaged = take.ToArray();
                    damaged[index] = value;
                    plays.Add(PlaysWith(trace, damaged));
                }
            }

            CollectionAssert.AreEquivalent(new[] { true, false }, plays.Distinct());
        }

        [TestCase("1.5m", "length", 1500)]
        [TestCase("-0.05 cm", "length", -1)]
        [TestCase("37%", "plain", 3700)]
        [TestCase("2e-1", "plain", 2000)]
        [TestCase("90deg/s", "angle/s", 16384)]
        public void AScriptsQuantityIsRoundedToStoredUnits(string text, string unit, int stored) => Assert.AreEqual(stored, Quantity.Parse(text, unit));

        [TestCase("film-gore-right", "0s:show:gloat")]
        [TestCase("film-gore-right", "0s:move:0m:0m:left")]
        [TestCase("skin-outfit-right", "0s:show:flying")]
        [TestCase("skin-outfit-right", "0s:set:speed:1m/s")]
        [TestCase("skin-outfit-right", "0s:set:health:full")]
        [TestCase("skin-outfit-right", "0s:move:1:2:left")]
        [TestCase("skin-outfit-right", "0s:move:999999999999999999e9m:0m:left")]
        [TestCase("skin-outfit-right", "0s:move:1m:2m:up")]
        [TestCase("skin-outfit-right", "0s:event:dance")]
        public void AMistakeInAScriptIsRefused(string name, string script) =>
            Assert.Throws<RefusalException>(() => Recording.Of(new Trace(name).Load(), new PlayOptions(), Script.Parse(script)));

        private static Figure FigureOf(string name)
        {
            var trace = new Trace(name);
            return new Figure(trace.Load(), trace.Options);
        }

        private static uint HashAt(Figure figure, long tick)
        {
            var words = new StateWriter();
            FigureState.Write(words, figure, figure.Read(tick));
            return words.Hash;
        }

        /// <summary>Reads each tick as a game does, after it has told a wearer what they do.</summary>
        private static void Play(Figure figure, int firstTick, int lastTick)
        {
            for (int tick = firstTick; tick <= lastTick; tick++)
            {
                if (figure.Wearer is not null)
                {
                    Steer(figure.Wearer, tick);
                }

                figure.Read(tick);
            }
        }

        private static void Steer(Wearer wearer, int tick)
        {
            wearer.Activity = tick % 50 < 20 ? "running" : "jumping";
            wearer.Set("streak", tick / 100);
            wearer.Move(tick, new Point(-37 * tick, tick * tick % 900), tick % 70 < 35 ? 1 : -1);
            if (tick % 25 == 20)
            {
                wearer.Trigger(tick, (WearerEvent)(tick / 25 % 4));
            }
        }

        /// <summary>Returns whether a trace's pack loads with another file as its take. If it does, this also plays it.</summary>
        private static bool PlaysWith(Trace trace, byte[] take)
        {
            byte[] pack = Encoding.UTF8.GetBytes(trace.Json["pack"].ToString());
            Content content;
            try
            {
                content = Content.Load(PackFiles.Open(Hashes.Of(pack), "android", _ => pack, _ => take), Trace.Profile);
            }
            catch (InvalidContentException error)
            {
                StringAssert.Contains("raise", error.Message);
                return false;
            }

            Play(new Figure(content, trace.Options), 0, 70);
            return true;
        }
    }
}
