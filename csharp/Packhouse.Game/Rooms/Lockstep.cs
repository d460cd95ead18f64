using System.Collections.Generic;
using System.Threading.Tasks;

namespace Packhouse.Game
{
    /// <summary>Keeps two copies of a match in step. Each sends only its buttons, and the hash of its state to prove that they agree.</summary>
    internal sealed class Lockstep
    {
        // Buttons act this many ticks after they are sent, so neither copy waits for the other on every tick.
        private const int DelayTicks = 4;

        private readonly Peer? _peer;
        private readonly Queue<(Controls Controls, uint Hash)> _sent = new();
        private Task<string>? _nextLine;

        /// <summary>Starts a match with a peer. With null, the second player presses nothing.</summary>
        public Lockstep(Peer? peer)
        {
            _peer = peer;
            _nextLine = peer?.ReceiveAsync();
        }

        /// <summary>Whether <see cref="Step"/> has all that it needs from the other player.</summary>
        public bool CanStep => _nextLine is null || _nextLine.IsCompleted || _sent.Count < DelayTicks;

        /// <summary>Sends this player's controls and the match's hash. Returns each player's controls for the next tick.</summary>
        /// <exception cref="GameException">The other player has gone, or has another state.</exception>
        public Controls[] Step(Controls pressed, uint hash)
        {
            if (_peer is null)
            {
                return new[] { pressed, Controls.None };
            }

            _peer.Send($"{(int)pressed} {hash}");
            _sent.Enqueue((pressed, hash));
            var controls = new Controls[2];
            if (_sent.Count > DelayTicks)
            {
                (Controls ours, uint ourHash) = _sent.Dequeue();
                controls[_peer.OwnPlayer] = ours;
                controls[1 - _peer.OwnPlayer] = ReadControls(_nextLine!.GetAwaiter().GetResult(), ourHash);
                _nextLine = _peer.ReceiveAsync();
            }

            return controls;
        }

        private static Controls ReadControls(string line, uint ourHash)
        {
            string[] words = line.Split(' ');
            if (words.Length != 2 || !int.TryParse(words[0], out int controls) || words[1] != $"{ourHash}")
            {
                throw new GameException("The two games are out of step. Are both the same version?");
            }

            return (Controls)controls;
        }
    }
}
