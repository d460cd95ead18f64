using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Threading.Tasks;
using NUnit.Framework;
using Packhouse.Kit;

namespace Packhouse.Tests
{
    public class ConformanceTests
    {
        private static readonly FileShippedStore Files = new("conformance");
        private static readonly ConformanceKit Kit = new(Files, Path.GetTempPath());

        public static IEnumerable<string> Cases => Kit.GetCasesAsync().Result;

        [TestCaseSource(nameof(Cases))]
        public Task Case(string name) => Kit.RunCaseAsync(name);

        [Test]
        public Task Vectors() => Kit.RunVectorsAsync();

        [Test]
        public async Task AResultThatDiffersFromTheKitsIsShown()
        {
            var kit = new ConformanceKit(new KitWithAWrongCase(), Path.GetTempPath());
            Exception error = await Expect.ErrorAsync<InvalidOperationException>(kit.RunCaseAsync("wrong"));
            Assert.That(error.Message, Is.EqualTo("\"wrong\", step 1, `status`: expected \"stale\", and found \"current\""));
        }

        private sealed class KitWithAWrongCase : IShippedStore
        {
            private const string Cases = "{\"wrong\": [{\"cdn\": [\"first\"], \"expect\": {\"status\": \"stale\"}}]}";

            public Stream? OpenRead(string path) =>
                path == "cases.json" ? new MemoryStream(Encoding.UTF8.GetBytes(Cases)) : Files.OpenRead(path);

            public string Locate(string path) => Files.Locate(path);
        }
    }
}
