using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Packhouse.Kit;

namespace Packhouse.Tests
{
    /// <summary>A CDN that serves the conformance kit's files, and one phone's folder.</summary>
    internal sealed class World : IDisposable
    {
        public static readonly KitFiles Kit = new(new FileShippedStore("conformance"));

        private static readonly RememberingVerifier Verifier = new();

        private readonly List<Phone> _phones = new();

        public World()
        {
            Directory.CreateDirectory(Folder);
        }

        public KitTransport Cdn { get; } = new();

        public string Folder { get; } = Path.Combine(Path.GetTempPath(), $"packhouse-{Hashes.RandomId()}");

        public FileStorage Storage => new(Folder);

        public int Api { get; set; } = 1;

        public string Config { get; set; } = Kit.ReadConfig("live", KitTransport.Url);

        /// <summary>Returns the names that the kit gives to these items' packs, such as "arena-1 archer".</summary>
        public static string Names(IReadOnlyDictionary<string, string> items) => string.Join(" ", items.Values.Select(Kit.NameOf));

        /// <summary>Launches the app. The phone is closed with the world, if not before.</summary>
        public async Task<Phone> OpenAsync(Action<PhoneOptions>? change = null, IStorage? storage = null)
        {
            var options = new PhoneOptions
            {
                Transport = Cdn,
                Verifier = Verifier,
                Clock = () => DateTimeOffset.FromUnixTimeSeconds(1_800_000_000),
                Limits = new Limits
                {
                    SplashTimeout = TimeSpan.FromMinutes(1),
                    StallTimeout = TimeSpan.FromMinutes(1),
                    RetryWaits = new TimeSpan[3],
                },
            };
            change?.Invoke(options);
            Phone phone = await Phone.OpenAsync(Config, storage ?? Storage, new DeviceInfo("phone-0", "android", Api), options);
            _phones.Add(phone);
            return phone;
        }

        /// <summary>Launches the app, runs its splash, and closes it.</summary>
        public async Task<CheckResult> SyncAsync(IStorage? storage = null)
        {
            Phone phone = await OpenAsync(storage: storage);
            CheckResult result = await phone.SplashAsync();
            await phone.CloseAsync();
            return result;
        }

        public bool HasPack(string name) => Storage.Exists(CdnPaths.Pack(Kit.HashOf(name)));

        public void Dispose()
        {
            Task.WaitAll(_phones.Select(phone => phone.CloseAsync()).ToArray());
            Directory.Delete(Folder, recursive: true);
        }

        /// <summary>Verifies each signature once, because some tests launch the app hundreds of times.</summary>
        private sealed class RememberingVerifier : ISignatureVerifier
        {
            private readonly ConcurrentDictionary<string, bool> _answers = new();

            public bool Verify(byte[] publicKey, byte[] message, byte[] signature)
            {
                string question = string.Join(" ", new[] { publicKey, message, signature }.Select(bytes => Convert.ToBase64String(bytes)));
                return _answers.GetOrAdd(question, _ => new Ed25519Verifier().Verify(publicKey, message, signature));
            }
        }
    }
}
