using System.IO;
using NUnit.Framework;
using Packhouse.Cli;

namespace Packhouse.Tests
{
    public class CommandTests
    {
        [TestCase("", "the first argument must be a command")]
        [TestCase("sync --store here --device d", "--config is missing or empty")]
        [TestCase("sync --colour red", "there is no flag --colour")]
        public void WrongUsageIsNamed(string line, string found)
        {
            var output = new StringWriter();
            Assert.That(Program.Run(line.Split(' '), output, TextWriter.Null), Is.EqualTo(1));
            StringAssert.Contains(found, output.ToString());
        }
    }
}
