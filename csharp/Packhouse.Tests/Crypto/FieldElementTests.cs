using System.Numerics;
using NUnit.Framework;

namespace Packhouse.Tests
{
    /// <summary>Checks the limbs at their extremes, which no signature can be made to reach.</summary>
    public sealed class FieldElementTests
    {
        private static readonly BigInteger Prime = FieldElement.Prime;
        private static readonly BigInteger AllLimbsFull = (BigInteger.One << 255) - 1;
        private static readonly BigInteger[] Edges = { 0, 1, 19, (1 << 26) - 1, BigInteger.One << 254, Prime - 1, Prime, AllLimbsFull };

        [Test]
        public void TheLargestFactorsThatAreAllowedDoNotOverflow()
        {
            foreach (BigInteger first in Edges)
            {
                foreach (BigInteger second in Edges)
                {
                    var a = FieldElement.From(first);
                    var b = FieldElement.From(second);
                    FieldElement negative = FieldElement.From(0) - b - b - b;
                    Assert.AreEqual(Reduce(9 * first * second), ((a + a + a) * (b + b + b)).ToInteger());
                    Assert.AreEqual(Reduce(-9 * first * second), ((a + a + a) * negative).ToInteger());
                }
            }
        }

        [Test]
        public void AnElementTimesItsInverseIsOne()
        {
            foreach (BigInteger number in Edges)
            {
                var element = FieldElement.From(number);
                BigInteger expected = Reduce(number).IsZero ? 0 : 1;
                Assert.AreEqual(expected, (element * element.Invert()).ToInteger());
            }
        }

        private static BigInteger Reduce(BigInteger number) => (number % Prime + Prime) % Prime;
    }
}
