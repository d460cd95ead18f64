using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using NUnit.Framework;
using Packhouse.Cli;
using Packhouse.Play.Figures;

namespace Packhouse.Play.Tests
{
    /// <summary>A phone gets the text and font for its language. Python runs the same cases.</summary>
    public sealed class LanguageTests
    {
        private static readonly JsonValue Cases = JsonValue.Parse(File.ReadAllBytes("conformance/languages.json"));

        public static IEnumerable<int> Matches => Enumerable.Range(0, Cases["matches"].AsList().Count);

        public static IEnumerable<int> Texts => Enumerable.Range(0, Cases["texts"].AsList().Count);

        [TestCaseSource(nameof(Matches))]
        public void APhonePicksTheNearestTag(int number)
        {
            JsonValue match = Cases["matches"].AsList()[number];
            string[] offered = match["offered"].AsList().Select(tag => tag.AsText()).ToArray();
            int picked = new LanguageTag(match["phone"].AsText()).BestMatch(Array.ConvertAll(offered, tag => new LanguageTag(tag)));
            Assert.AreEqual(match.Find("picked")?.AsText(), picked < 0 ? null : offered[picked], match.ToString());
        }

        [TestCaseSource(nameof(Texts))]
        public void APhoneGetsTheTextAndItsFont(int number)
        {
            JsonValue expected = Cases["texts"].AsList()[number];
            var gore = (GoreLevel)Array.IndexOf(Names.GoreLevels, expected["gore"].AsText());
            Translation translation = LoadTaunt().Translate(expected["written"].AsText(), expected["phone"].AsText(), gore);
            Assert.AreEqual(expected["text"].AsText(), translation.Text);
            Assert.AreEqual(expected.Find("language")?.AsText(), translation.Language);
            Assert.AreEqual(expected.Find("font")?.AsText(), translation.Font);
        }

        [Test]
        public void TheTitleIsTranslated()
        {
            Content taunt = LoadTaunt();
            Assert.AreEqual("Fácil demais", taunt.Translate(taunt.Title, "pt-BR").Text);
            Assert.AreEqual("Too easy", taunt.Translate(taunt.Title, null).Text);
            Assert.AreEqual("Too easy", taunt.Title);
        }

        [TestCase("ar", "أهلا", "arabic")]
        [TestCase("pt-BR", "Oi", "plain")]
        [TestCase("ko", "Hello", "plain")]
        public void AFigureSpeaksThePlayersLanguage(string language, string text, string font)
        {
            FigureWords words = new Figure(LoadTaunt(), new PlayOptions { Language = language }).Read(30).Words[0];
            Assert.AreEqual(text, words.Text);
            Assert.AreEqual(font, words.Font);
        }

        [Test]
        public void ADataPacksTranslationsAreNotATable()
        {
            const string Rifle = "{'id': 'rifle', 'name': 'Rifle', 'damage': 9, 'range': 20000, 'cooldown': 6}";
            const string Entry = "{'name': 'a', 'text': 'Rifle', 'translations': [{'language': 'fr', 'text': 'Fusil'}]}";
            string weapons = $"{{'id': 'weapons', 'type': 'data.weapons', 'p': {{'rows': [{Rifle}]}}}}";
            string words = $"{{'id': 'words', 'type': 'data.strings', 'p': {{'entries': [{Entry}]}}}}";
            Content data = Load("data/test", $"{{'title': 'Test', 'blocks': [{words}, {weapons}]}}".Replace('\'', '"'));
            Assert.AreEqual("weapons", data.Tables.Keys.Single());
            Assert.AreEqual("Fusil", data.Translate(data.Tables["weapons"]["rifle"]["name"].Text, "fr-CA").Text);
        }

        private static Content LoadTaunt() => Load("taunt/test", Cases["document"].ToString());

        private static Content Load(string item, string document)
        {
            byte[] font = { 0 };
            string files = $"{{'*': {{'hash': '{Hashes.Of(font)}', 'size': 1, 'type': 'font/ttf'}}}}";
            string assets = $"{{'plain': {files}, 'arabic': {files}, 'traditional': {files}}}";
            string head = $"{{'format': 1, 'item': '{item}', 'api': 2, 'assets': {assets}, 'deps': {{}}, 'document': ";
            byte[] bytes = Encoding.UTF8.GetBytes(head.Replace('\'', '"') + document + "}");
            return Content.Load(PackFiles.Open(Hashes.Of(bytes), "android", _ => bytes, _ => font), Trace.Profile);
        }
    }
}
