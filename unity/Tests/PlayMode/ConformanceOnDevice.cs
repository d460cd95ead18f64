using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using NUnit.Framework;
using Packhouse.Kit;
using UnityEngine;
using UnityEngine.TestTools;

namespace Packhouse.PlayMode
{
    /// <summary>Runs the conformance kit with this device's UnityWebRequest, disk, StreamingAssets and scripting backend.</summary>
    public sealed class ConformanceOnDevice
    {
        private const string KitFolder = "conformance";

        // Unity's default of three minutes is too short for hundreds of launches on a slow phone.
        private const int TimeoutMilliseconds = 30 * 60 * 1000;

        // It is one test, since Unity lists tests in the editor, before a device can read the kit.
        [UnityTest]
        [Timeout(TimeoutMilliseconds)]
        public IEnumerator PassesEveryCase()
        {
            Task running = RunKitAsync();
            while (!running.IsCompleted)
            {
                yield return null;
            }

            running.GetAwaiter().GetResult();
        }

        private static async Task RunKitAsync()
        {
            using var files = new StreamingAssetsStore(KitFolder);
            using (Stream? cases = files.OpenRead("cases.json"))
            {
                Assert.IsNotNull(cases, $"Copy the repository's conformance folder to Assets/StreamingAssets/{KitFolder}.");
            }

            using var transport = new UnityTransport();
            string scratch = Path.Combine(await NoBackupFolder.MakeAsync(), $"kit-{Guid.NewGuid()}");
            Directory.CreateDirectory(scratch);
            try
            {
                await RunCasesAsync(new ConformanceKit(files, scratch, transport));
            }
            finally
            {
                Directory.Delete(scratch, recursive: true);
            }
        }

        private static async Task RunCasesAsync(ConformanceKit kit)
        {
            await kit.RunVectorsAsync();
            IReadOnlyList<string> cases = await kit.GetCasesAsync();
            var failures = new List<string>();
            foreach (string name in cases)
            {
                try
                {
                    await kit.RunCaseAsync(name);
                }
                catch (Exception error)
                {
                    failures.Add($"{name}: {error}");
                }
            }

            Debug.Log($"Packhouse passed {cases.Count - failures.Count} of {cases.Count} conformance cases.");
            Assert.IsTrue(cases.Count > 0, "The kit has no cases.");
            Assert.IsTrue(failures.Count == 0, string.Join("\n\n", failures));
        }
    }
}
