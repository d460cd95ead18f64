using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Packhouse.Play.Tests
{
    public sealed class NumberTests
    {
        [Test]
        public void TheSinesThatAreWorkedOutAreThoseOfPythonsTable()
        {
            long[] table = File.ReadAllLines("packs/base/quarter_sine.txt").Select(line => long.Parse(line, CultureInfo.InvariantCulture)).ToArray();
            int[] angles = Enumerable.Range(0, Trig.QuarterTurn + 1).ToArray();
            Assert.AreEqual(table, angles.Select(angle => Trig.Sin(angle)).ToArray());
            Assert.AreEqual(table, angles.Select(angle => Trig.Sin(Trig.HalfTurn - angle)).ToArray());
            Assert.AreEqual(table, angles.Select(angle => -Trig.Sin(-angle - Units.Turn)).ToArray());
        }

        [TestCase(7, 2, 3, 1, 4)]
        [TestCase(-7, 2, -4, 1, -4)]
        [TestCase(7, -2, -4, -1, -4)]
        [TestCase(-7, -2, 3, -1, 4)]
        [TestCase(-4, 3, -2, 2, -1)]
        [TestCase(-6, 3, -2, 0, -2)]
        public void DivisionsRoundAsTheyAreNamed(int numerator, int denominator, int floor, int remainder, int nearest)
        {
            Assert.AreEqual(floor, Fixed.FloorDiv(numerator, denominator));
            Assert.AreEqual(remainder, Fixed.FloorMod(numerator, denominator));
            Assert.AreEqual(nearest, Fixed.ToNearest(numerator, denominator));
        }

        [Test]
        public void ASquareRootRoundsDown()
        {
            foreach (long root in new long[] { 1, 2, 3, 1000, 46341, 3_000_000_000 })
            {
                Assert.AreEqual(root, Fixed.Sqrt(root * root));
                Assert.AreEqual(root - 1, Fixed.Sqrt(root * root - 1));
            }
        }

        [Test]
        public void AWideProductKeepsAll128Bits()
        {
            var stream = StreamName.Of(1).Open();
            for (int trial = 0; trial < 1000; trial++)
            {
                long a = (long)(stream.Draw() >> 2);
                long b = (long)(stream.Draw() >> 2);
                Assert.AreEqual((long)(new BigInteger(a) * b >> 61), WideProduct.Of(a, b).ShiftRight(61));
                Assert.AreEqual(b >= a, WideProduct.Of(a, b).IsAtLeast(WideProduct.Of(a, a)));
            }
        }

        [Test]
        public void TheTreeFindsWhatAScanFindsInTheSameOrder()
        {
            var random = new Random(1);
            for (int count = 0; count < 200; count++)
            {
                Box[] boxes = Enumerable.Range(0, count).Select(_ => RandomBox(random)).ToArray();
                var tree = new BoxTree(boxes);
                Box wanted = RandomBox(random);
                int[] found = Enumerable.Range(0, tree.Search(wanted)).Select(place => tree[place]).ToArray();
                Assert.AreEqual(Enumerable.Range(0, count).Where(index => boxes[index].Touches(wanted)).ToArray(), found);
            }
        }

        private static Box RandomBox(Random random) =>
            new Box(0, 0, random.Next(30), random.Next(30)).Moved(random.Next(-50, 50), random.Next(-50, 50));
    }
}
