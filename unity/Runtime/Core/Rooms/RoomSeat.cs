using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>One phone's place in a room. Until it is disposed, the table's packs are not evicted. Threads may share it.</summary>
    public sealed class RoomSeat : IDisposable
    {
        private readonly App _app;
        private readonly int _simVersion;
        private readonly object _mutex = new();
        private volatile RoomTable _table;
        private volatile bool _isDisposed;
        private string? _lease;

        private RoomSeat(App app, RoomTable table, int simVersion)
        {
            _app = app;
            _table = table;
            _simVersion = simVersion;
        }

        /// <summary>Returns what to tell the room. That changes when a late download arrives, or a kill is seen.</summary>
        public Task<RoomMember> GetMemberAsync(CancellationToken cancellation = default)
        {
            ThrowIfDisposed();
            return _app.Background.Call(() => FindMember(), cancellation);
        }

        /// <summary>Fetches what a new table adds, under the splash's deadline, and returns what to tell the room.</summary>
        /// <remarks>It reads the head again only if the table has a pack that the phone's list lacks.</remarks>
        public Task<RoomMember> ChangeAsync(
            RoomTable table, IProgress<DownloadProgress>? progress = null, CancellationToken cancellation = default)
        {
            _ = table ?? throw new ArgumentNullException(nameof(table));
            ThrowIfDisposed();
            return _app.Background.Call(RunAsync, cancellation);

            async Task<RoomMember> RunAsync()
            {
                ContentList list = new PlayablePacks(_app).List;
                bool areAllListed = table.Packs.All(pair => list.HasStartedOffer(pair.Value, pair.Key));
                await SwitchAsync(table, areAllListed ? HeadRequest.None : HeadRequest.Once, progress, cancellation);
                return FindMember();
            }
        }

        /// <summary>Hands out the table's pack that has this hash, even if its rollout has not reached this phone.</summary>
        /// <exception cref="NotPlayableException">The table lacks the pack, or the phone does not hold it or may not play it.</exception>
        public Task<PackHandle> LoadAsync(string packHash, CancellationToken cancellation = default)
        {
            TextRule.Hash.CheckArgument(packHash, nameof(packHash));
            ThrowIfDisposed();
            return _app.Background.Call(() => BeginLoad(packHash), cancellation);
        }

        /// <summary>Leaves the room, so that the table's packs may be evicted. It does not block, and may be called twice.</summary>
        public void Dispose()
        {
            _isDisposed = true;
            _ = _app.Background.Enqueue(() => Hold(_table));
        }

        internal static async Task<RoomSeat> JoinAsync(
            App app, RoomTable table, int simVersion, IProgress<DownloadProgress>? progress, CancellationToken cancellation)
        {
            var seat = new RoomSeat(app, table, simVersion);
            try
            {
                await seat.SwitchAsync(table, HeadRequest.Once, progress, cancellation);
                return seat;
            }
            catch
            {
                seat.Dispose();
                throw;
            }
        }

        private static IEnumerable<Offer> FindOffers(PlayablePacks playable, RoomTable table) =>
            table.Packs.Select(pair => playable.FindOfferIgnoringShare(pair.Value, pair.Key)).OfType<Offer>();

        private async Task SwitchAsync(
            RoomTable table, HeadRequest headRequest, IProgress<DownloadProgress>? progress, CancellationToken cancellation)
        {
            Hold(table);
            await _app.Checks.RunAsync(headRequest, Priority.Room, FindLacking, progress, cancellation);

            IEnumerable<Offer> FindLacking(PlayablePacks playable) => FindOffers(playable, table).Where(offer => !playable.IsHeld(offer));
        }

        /// <summary>Leases the table's packs in place of the last table's. A seat that is disposed leases nothing.</summary>
        private void Hold(RoomTable table)
        {
            lock (_mutex)
            {
                // The old lease ends after the new one begins, so a pack in both tables is always protected.
                string? oldLease = _lease;
                _lease = _isDisposed ? null : _app.Leases.Take(table.Packs.Keys);
                _table = table;
                if (oldLease is not null)
                {
                    _app.Leases.Release(oldLease);
                }
            }
        }

        private RoomMember FindMember()
        {
            var playable = new PlayablePacks(_app);
            IEnumerable<string> held = FindOffers(playable, _table).Where(playable.IsHeld).Select(offer => offer.Pack);
            return new RoomMember(_app.Device.Api, _simVersion, playable.Formulas, held);
        }

        private PackHandle BeginLoad(string pack)
        {
            if (!_table.Packs.TryGetValue(pack, out string? item))
            {
                throw new NotPlayableException($"The room's table does not list pack {pack}.");
            }

            return Load.Begin(_app, item, playable =>
            {
                Offer? offer = playable.FindOfferIgnoringShare(item, pack);
                return offer is not null && playable.IsHeld(offer) ? offer : null;
            });
        }

        private void ThrowIfDisposed()
        {
            if (_isDisposed)
            {
                throw new ObjectDisposedException(nameof(RoomSeat));
            }
        }
    }
}
