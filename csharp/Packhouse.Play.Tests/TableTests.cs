using System;
using System.Linq;
using System.Text;
using NUnit.Framework;
using Packhouse.Cli;
using Packhouse.Play.Figures;

namespace Packhouse.Play.Tests
{
    /// <summary>A game reads the rows of a data pack.</summary>
    public sealed class TableTests
    {
        private const string Rifle = "{'id': 'rifle', 'name': 'Rifle', 'damage': 9, 'range': 20000, 'cooldown': 6, 'automatic': true}";
        private const string Axe = "{'id': 'axe', 'name': 'Axe', 'damage': 40, 'range': 1500, 'cooldown': 45, 'model': 'builtin:axe'}";

        [Test]
        public void RowsAreInOrderAndFoundByKey()
        {
            Table weapons = Load($"{Rifle}, {Axe}").Tables["weapons"];
            Assert.AreEqual("Rifle Axe", string.Join(" ", weapons.Rows.Select(row => row["name"].Text)));
            Assert.AreEqual(40, weapons["axe"]["damage"].Number);
            Assert.AreEqual(20000, weapons["rifle"]["range"].Number);
            Assert.IsTrue(weapons["rifle"]["automatic"].Flag);
            Assert.IsTrue(weapons["bow"].IsNone);
        }

        [Test]
        public void ACellThatIsLeftOutHasItsDefault()
        {
            Table weapons = Load($"{Rifle}, {Axe}").Tables["weapons"];
            Assert.AreEqual(ValueKind.Flag, weapons["axe"]["automatic"].Kind);
            Assert.IsFalse(weapons["axe"]["automatic"].Flag);
            Assert.IsTrue(weapons["rifle"]["model"].IsNone);
        }

        [TestCase(Axe + ", " + Axe, "two rows")]
        [TestCase("{'id': 'axe', 'name': 'Axe', 'damage': -1, 'range': 1500, 'cooldown': 45}", "damage")]
        public void AMalformedTableFailsTheLoad(string rows, string cause)
        {
            StringAssert.Contains(cause, Assert.Throws<InvalidContentException>(() => Load(rows)).Message);
        }

        [Test]
        public void AMapHasNoTables()
        {
            Assert.AreEqual(0, Content.Load(TestMap.PackOf(), Trace.Profile).Tables.Count);
        }

        [Test]
        public void AFigureRefusesGameData()
        {
            StringAssert.Contains("Read its Tables", Assert.Throws<ArgumentException>(() => new Figure(Load(Axe), new PlayOptions())).Message);
        }

        private static Content Load(string rows)
        {
            string document = $"{{'title': 'Test', 'blocks': [{{'id': 'weapons', 'type': 'data.weapons', 'p': {{'rows': [{rows}]}}}}]}}";
            string pack = $"{{'format': 1, 'item': 'data/test', 'api': 2, 'assets': {{}}, 'deps': {{}}, 'document': {document}}}";
            byte[] bytes = Encoding.UTF8.GetBytes(pack.Replace('\'', '"'));
            return Content.Load(PackFiles.Open(Hashes.Of(bytes), "android", _ => bytes, _ => bytes), Trace.Profile);
        }
    }
}
