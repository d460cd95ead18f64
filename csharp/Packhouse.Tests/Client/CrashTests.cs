using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using NUnit.Framework;
using Change = Packhouse.Tests.FaultyStorage.Change;

namespace Packhouse.Tests
{
    /// <summary>Launches that lose power, or find the disk full, at each of their writes in turn.</summary>
    public class CrashTests
    {
        private const int FewestWrites = 40;

        public static IEnumerable<Update> Updates => new[]
        {
            new Update("a first launch", null, "first", 1, new[] { "", "arena-1", "archer", "arena-1 archer" }),
            new Update("a new root and a new pack", "first", "rotated", 1, new[] { "arena-1 archer", "arena-2 archer" }),
            new Update("a kill and a new pack", "first", "killed", 2, new[] { "arena-1 archer", "arena-1", "arena-3" }),
        };

        [TestCaseSource(nameof(Updates))]
        public Task EndingTheProcessAtAnyWriteLeavesAStoreThatPlaysAndCatchesUp(Update update) =>
            AtEveryWriteAsync(update, async (world, storage, number) =>
            {
                storage.Fails = (write, _) => write >= number;
                await world.SyncAsync(storage);
            });

        [TestCaseSource(nameof(Updates))]
        public Task LosingPowerAtAnyWriteLeavesAStoreThatPlaysAndCatchesUp(Update update) =>
            AtEveryWriteAsync(update, async (world, storage, number) =>
            {
                storage.Fails = (write, _) => write >= number;
                await world.SyncAsync(storage);
                storage.LoseUnflushedBytes();
            });

        [TestCaseSource(nameof(Updates))]
        public Task WithNoSpaceAtAnyOneWriteTheMenuOpensAndAFetchedKillApplies(Update update) =>
            AtEveryWriteAsync(update, async (world, storage, number) =>
            {
                storage.Fails = (write, _) => write == number;
                CheckResult result = await world.SyncAsync(storage);
                string items = World.Names(result.Items);
                Assert.That(result.Status, Is.EqualTo(items == update.Stages[^1] ? CheckStatus.Current : CheckStatus.Waiting));
                Assert.That(update.Stages, Has.Member(items));
                if (update.After == "killed")
                {
                    Assert.That(result.Items.Keys, Has.No.Member("skin/archer"));
                }
            });

        [Test]
        public async Task AKillOutlastsADiskThatStaysFull()
        {
            using var world = new World { Api = 2 };
            await world.SyncAsync();
            world.Cdn.Folder = "killed";
            var full = new FaultyStorage(world.Storage) { Fails = (_, change) => change is Change.Create or Change.Bytes };
            Phone phone = await world.OpenAsync(storage: full);
            CheckResult result = await phone.SplashAsync();
            (await phone.LoadAsync("map/arena")).Dispose();
            await phone.CloseAsync();
            Assert.That((result.Status, World.Names(result.Items)), Is.EqualTo((CheckStatus.Waiting, "arena-1")));
            StringAssert.Contains("No space left", result.Problems[0]);
            await CheckThatItPlaysAndCatchesUpAsync(world, new[] { "arena-1" }, "arena-3");
        }

        [Test]
        public async Task LosingPowerAtAnyWriteOfALoadAndAClearingLosesNoRequiredPack()
        {
            for (int number = 0; ; number++)
            {
                using var world = new World();
                Phone first = await world.OpenAsync(storage: new FaultyStorage(world.Storage));
                await first.SplashAsync(new[] { "skin/rare" });
                await first.CloseAsync();
                var storage = new FaultyStorage(world.Storage) { Fails = (write, _) => write >= number };
                Phone phone = await world.OpenAsync(storage: storage);
                using (PackHandle handle = await phone.LoadAsync("skin/archer"))
                {
                    await handle.ConfirmAsync();
                    await phone.ClearUnusedAsync();
                }

                await phone.CloseAsync();
                storage.LoseUnflushedBytes();
                world.Cdn.Folder = null;
                string items = World.Names((await world.SyncAsync()).Items);
                if (storage.WriteCount <= number)
                {
                    Assert.That(items, Is.EqualTo("arena-1 archer"));
                    return;
                }

                Assert.That(items, Is.EqualTo("arena-1 archer rare").Or.EqualTo("arena-1 archer"), $"at write {number}");
            }
        }

        /// <summary>Runs a faulty launch for each write's number, until one makes fewer writes than that.</summary>
        private static async Task AtEveryWriteAsync(Update update, Func<World, FaultyStorage, int, Task> launch)
        {
            using var before = new World { Api = update.Api };
            before.Cdn.Folder = update.Before;
            await before.SyncAsync();
            for (int number = 0; ; number++)
            {
                using var world = new World { Api = update.Api };
                CopyFolder(before.Folder, world.Folder);
                world.Cdn.Folder = update.After;
                var storage = new FaultyStorage(world.Storage);
                try
                {
                    await launch(world, storage, number);
                    await CheckThatItPlaysAndCatchesUpAsync(world, update.Stages, update.Stages[^1]);
                }
                catch (AssertionException error)
                {
                    throw new AssertionException($"At write {number}: {error.Message}", error);
                }

                if (storage.WriteCount <= number)
                {
                    Assert.That(number, Is.GreaterThan(FewestWrites));
                    return;
                }
            }
        }

        private static async Task CheckThatItPlaysAndCatchesUpAsync(World world, string[] allowed, string newest)
        {
            Phone phone = await world.OpenAsync(storage: new FaultyStorage(world.Storage));
            IReadOnlyDictionary<string, string> items = await phone.GetItemsAsync();
            Assert.That(allowed, Has.Member(World.Names(items)));
            foreach ((string item, string pack) in items)
            {
                using PackHandle handle = await phone.LoadAsync(item);
                Assert.That(handle.Pack.Hash, Is.EqualTo(pack));
            }

            CheckResult result = await phone.SplashAsync();
            Assert.That((result.Status, World.Names(result.Items)), Is.EqualTo((CheckStatus.Current, newest)));
        }

        private static void CopyFolder(string source, string destination)
        {
            foreach (string file in Directory.GetFiles(source, "*", SearchOption.AllDirectories))
            {
                string copy = Path.Combine(destination, Path.GetRelativePath(source, file));
                Directory.CreateDirectory(Path.GetDirectoryName(copy));
                File.Copy(file, copy);
            }
        }

        /// <summary>A store that has synced with one folder of the kit, and a CDN that now serves another.</summary>
        /// <param name="Stages">Each set of packs that may be playable on the way. The last is the goal.</param>
        public sealed record Update(string Name, string? Before, string After, int Api, string[] Stages)
        {
            public override string ToString() => Name;
        }
    }
}
