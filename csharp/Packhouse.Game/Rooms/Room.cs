using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>What the players of one match have agreed to play. Its packs stay until it is disposed, even if they are killed.</summary>
    internal sealed class Room : IDisposable
    {
        private readonly App _app;
        private readonly Peer? _peer;
        private readonly List<IDisposable> _held = new();
        private readonly Dictionary<string, Content> _contentByPack = new();

        // What each player picked in the menu. The host's picks come first, and its map is the one that is played.
        private readonly RoomTable[] _picks;

        /// <summary>Makes a room for this player and a peer, or for this player alone.</summary>
        public Room(App app, RoomTable picks, Peer? peer)
        {
            _app = app;
            _peer = peer;
            _picks = new[] { picks, picks };
            Options = new PlayOptions { Seed = new Random().Next(), Language = app.Language };
        }

        public bool IsPractice => _peer is null;

        public int OwnPlayer => _peer?.OwnPlayer ?? 0;

        /// <summary>The seed and the switch for formulas, which every player must share, and this player's language.</summary>
        public PlayOptions Options { get; }

        /// <summary>Returns a player's map, skin, taunt or film. Returns null if it picked none, or not everyone can play it.</summary>
        public Content? Find(int player, string kind)
        {
            string? pack = _picks[player].Packs.FirstOrDefault(pair => Picks.KindOf(pair.Value) == kind).Key;
            return pack is null ? null : _contentByPack.GetValueOrDefault(pack);
        }

        /// <summary>Fetches what this phone lacks, agrees with the peer on what both can play, and loads that. Returns the map.</summary>
        /// <exception cref="GameException">The peer has gone, or there is no map to play.</exception>
        /// <exception cref="InvalidContentException">The peer has sent a malformed message.</exception>
        public async Task<Content> OpenAsync(IProgress<DownloadProgress> progress, CancellationToken cancellation)
        {
            // 1. The table lists every pack that either player wants.
            if (_peer is not null)
            {
                Options.Seed ^= JsonValue.Parse(await _peer.ExchangeAsync($"{Options.Seed}", cancellation)).AsInteger();
                _picks[1 - OwnPlayer] = RoomTable.Parse(await _peer.ExchangeAsync(_picks[OwnPlayer].ToJson(), cancellation));
            }

            var guestPacks = _picks[1].Packs.Where(pair => Picks.KindOf(pair.Value) != "map");
            var table = new RoomTable(_picks[0].Packs.Concat(guestPacks).Select(pair => KeyValuePair.Create(pair.Value, pair.Key)));

            // 2. The phone fetches them from the CDN, and verifies them. It takes nothing from the peer on trust.
            RoomSeat seat = await _app.Phone.JoinAsync(table, _app.Profile.SimVersion, progress, cancellation);
            _held.Add(seat);

            // 3. Each player says what it holds, and both work out the same terms.
            var members = new List<RoomMember> { await seat.GetMemberAsync(cancellation) };
            if (_peer is not null)
            {
                members.Add(RoomMember.Parse(await _peer.ExchangeAsync(members[0].ToJson(), cancellation)));
            }

            var terms = RoomTerms.Agree(table, members);
            Options.Formulas = terms.Formulas;

            // 4. The packs are loaded. Each handle is kept for the whole match.
            foreach (string pack in terms.Table.Packs.Keys)
            {
                PackHandle handle = await seat.LoadAsync(pack, cancellation);
                _held.Add(handle);
                if (await _app.TryLoadAsync(handle) is Content content)
                {
                    _contentByPack[pack] = content;
                }
            }

            return Find(0, "map") ?? throw new GameException("There is no map that every player can play.");
        }

        public void Dispose() => _held.ForEach(held => held.Dispose());
    }
}
