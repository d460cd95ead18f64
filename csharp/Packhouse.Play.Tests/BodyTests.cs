using System;
using System.Linq;
using NUnit.Framework;

namespace Packhouse.Play.Tests
{
    public sealed class BodyTests
    {
        private const string Door = "{'id': 'door', 'type': 'map.door', 'p': {'x0': 8000, 'y0': 0, 'x1': 8500, 'y1': 3000, 'time': 10}}";

        [TestCase("{'id': 'it', 'type': 'map.plate', 'p': {'at': [0, 0]}}", "Inside", "pressed")]
        [TestCase("{'id': 'it', 'type': 'map.spikes', 'p': {'x0': -500, 'y0': 0, 'x1': 500, 'y1': 400}}", "Inside, Hurt", "hit")]
        [TestCase("{'id': 'it', 'type': 'map.spawner', 'p': {'at': [0, 0], 'items': ['builtin:shotgun'], 'first': 0}}", "Inside, TookItem", "taken")]
        [TestCase("{'id': 'it', 'type': 'map.switch', 'p': {'at': [0, 0]}}", "Inside, Used", "on")]
        [TestCase("{'id': 'it', 'type': 'map.portal', 'p': {'at': [0, 0], 'to': [5000, 0]}}", "Inside, Used", "used")]
        public void ABodyIsToldWhatItTouchesAndTheBlockFeelsIt(string block, string kinds, string port)
        {
            Match match = TestMap.Open(block);
            Body body = match.AddBody();
            body.Bounds = At(0, 0);
            body.Use();
            var events = match.Run(1);
            Assert.AreEqual(new[] { $"it: {kinds}", "floor: Against, Standing" }, Touches(body));
            Assert.Contains($"Signal it {port}", events.Concat(match.Run(1)).ToList());
        }

        [Test]
        public void ABodyOnAPlateOpensADoorAndWithNoBoxLetsItShut()
        {
            const string Plate = "{'id': 'plate', 'type': 'map.plate', 'p': {'at': [0, 0]}}";
            Match match = TestMap.Open($"{Door}, {Plate}", wires: "['plate.pressed', 'door.open']");
            Body body = match.AddBody();
            body.Bounds = At(0, 0);
            match.Run(12);
            Assert.AreEqual(3000, match.Find("door")!.Bounds.Y0);
            body.Bounds = null;
            match.Run(12);
            Assert.AreEqual(0, match.Find("door")!.Bounds.Y0);
            Assert.IsEmpty(Touches(body));
        }

        [Test]
        public void ABodyRestsOnWhatIsWithinTheContactGap()
        {
            Match match = TestMap.Open(Door);
            Body body = match.AddBody();
            body.Bounds = At(7750 - Body.ContactGap + 1, Body.ContactGap - 1);
            match.Step();
            Assert.AreEqual(new[] { "floor: Against, Standing", "door: Against" }, Touches(body));
            body.Bounds = At(7750 - Body.ContactGap, Body.ContactGap + 1);
            match.Step();
            Assert.IsEmpty(Touches(body));
        }

        [Test]
        public void ABodyIsLaunchedByABumper()
        {
            Match match = TestMap.Open("{'id': 'bumper', 'type': 'map.bumper', 'p': {'at': [0, 3000]}}");
            Body body = match.AddBody();
            body.Bounds = At(0, match.Find("bumper")!.Bounds.Y1);
            Assert.AreEqual(new[] { "Signal bumper used" }, match.Run(1));
            Assert.AreEqual(new[] { "bumper: Standing, Launched" }, Touches(body));
        }

        [Test]
        public void ABodyCanRideALiftWithoutAllocating()
        {
            Match match = TestMap.Open("{'id': 'lift', 'type': 'map.mover', 'p': {'at': [0, 3000], 'path': [[3000, 1000]]}}");
            MapBlock lift = match.Find("lift")!;
            Body body = match.AddBody();
            var feet = new Point(0, lift.Bounds.Y1);
            long before = 0;
            for (int tick = 0; tick < 60; tick++)
            {
                before = tick == 2 ? GC.GetAllocatedBytesForCurrentThread() : before;
                body.Bounds = At(feet.X, feet.Y);
                match.Step();
                feet += body.Touches[0].MapBlock.LastStepAt(feet);
            }

            Assert.AreEqual(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Assert.AreEqual(new Point(lift.Pose.Dx, lift.Bounds.Y1), feet);
            Assert.Greater(feet.X, 1000);
        }

        private static Box At(long x, long y) => new(x - 250, y, x + 250, y + 1800);

        private static string[] Touches(Body body) => body.Touches.Select(touch => $"{touch.MapBlock.Id}: {touch.Kinds}").ToArray();
    }
}
