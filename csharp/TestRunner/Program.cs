using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;

namespace Packhouse.TestRunner
{
    /// <summary>Runs the NUnit tests of this assembly. NUnit 2.6's own runner works on Mono only, and this one on .NET too.</summary>
    internal static class Program
    {
        private static readonly TimeSpan SlowTest = TimeSpan.FromSeconds(3);

        /// <summary>Runs the tests whose names contain any of the texts, or all tests. Returns 1 if one fails or none ran.</summary>
        private static int Main(string[] texts)
        {
            Assembly assembly = typeof(Program).Assembly;
            List<Case> cases = Case.FindAll(assembly).Where(found => texts.Length == 0 || texts.Any(found.Name.Contains)).ToList();
            var elapsed = Stopwatch.StartNew();
            int failed = cases.Count(found => !Passes(found));
            string runtime = Type.GetType("Mono.Runtime") is null ? ".NET" : "Mono";
            string counts = $"{cases.Count - failed} passed, {failed} failed";
            Console.WriteLine($"{assembly.GetName().Name} on {runtime}: {counts} in {elapsed.Elapsed.TotalSeconds:F1} s");
            return failed == 0 && cases.Count > 0 ? 0 : 1;
        }

        private static bool Passes(Case test)
        {
            var elapsed = Stopwatch.StartNew();
            try
            {
                test.Run();
            }
            catch (Exception error)
            {
                Console.WriteLine($"FAILED {test.Name}\n{(error as TargetInvocationException)?.InnerException ?? error}\n");
                return false;
            }

            if (elapsed.Elapsed > SlowTest)
            {
                Console.WriteLine($"{elapsed.Elapsed.TotalSeconds,5:F1} s  {test.Name}");
            }

            return true;
        }
    }
}
