using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>One run of the app: what it passed in, and the parts that all of its checks and loads share.</summary>
    internal sealed class App : IDisposable
    {
        private readonly ConcurrentDictionary<string, bool> _owned = new();
        private readonly HttpTransport? _ownTransport;
        private volatile AudienceInfo _audience;

        /// <summary>Parses the config and opens the store, so it belongs on a worker thread.</summary>
        public App(string config, IStorage storage, DeviceInfo device, PhoneOptions options)
        {
            Device = device;
            _audience = options.Audience;
            Limits = options.Limits;
            Clock = options.Clock;
            Verifier = options.Verifier;
            OnRequest = options.OnRequest;
            Config = new Config(config, Verifier);
            Transport = options.Transport ?? (_ownTransport = new HttpTransport());
            Store = new Store(storage, options.Shipped, Config);
            Leases = new Leases(Store);
            Evictor = new Evictor(this);
            Checks = new CheckRunner(this);
            Reports = new Reports(this);
            Background = new BackgroundWork(Dispose);
            Own(options.Owned);
        }

        public Config Config { get; }

        public DeviceInfo Device { get; }

        public AudienceInfo Audience
        {
            get => _audience;
            set => _audience = value;
        }

        public Limits Limits { get; }

        public Func<DateTimeOffset> Clock { get; }

        public ISignatureVerifier Verifier { get; }

        public ITransport Transport { get; }

        public Action<TransportRequest>? OnRequest { get; }

        public Store Store { get; }

        public Leases Leases { get; }

        public Evictor Evictor { get; }

        public CheckRunner Checks { get; }

        public Reports Reports { get; }

        public BackgroundWork Background { get; }

        public PathLocks PathLocks { get; } = new();

        public IEnumerable<string> OwnedItems => _owned.Keys.OrderBy(item => item, StringComparer.Ordinal);

        public bool Owns(string item) => _owned.ContainsKey(item);

        public void Own(IEnumerable<string> items)
        {
            foreach (string item in items)
            {
                _owned[item] = true;
            }
        }

        /// <summary>Lets go of the store and the connections. <see cref="Background"/> calls it once its work has ended.</summary>
        public void Dispose()
        {
            Leases.ReleaseAll();
            Store.Save();
            _ownTransport?.Dispose();
        }
    }
}
