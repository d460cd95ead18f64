using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse.Game
{
    /// <summary>Carries lines of text to and from the other copy of the game, on this machine. Your own network code does this.</summary>
    internal sealed class Peer : IDisposable
    {
        // Longer than the splash's deadline, under which the other player fetches a room's packs.
        private static readonly TimeSpan Patience = TimeSpan.FromSeconds(20);
        private static readonly TimeSpan RetryWait = TimeSpan.FromSeconds(0.25);

        private readonly NetworkStream _stream;
        private readonly StreamReader _reader;

        private Peer(Socket socket, bool isHost)
        {
            socket.NoDelay = true;
            _stream = new NetworkStream(socket, ownsSocket: true);
            _reader = new StreamReader(_stream);
            OwnPlayer = isHost ? 0 : 1;
        }

        /// <summary>The number of this copy's player: 0 for the host, and 1 for the guest.</summary>
        public int OwnPlayer { get; }

        /// <summary>Waits until a guest joins.</summary>
        public static async Task<Peer> HostAsync(int port, CancellationToken cancellation)
        {
            using var listener = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                listener.Bind(new IPEndPoint(IPAddress.Loopback, port));
                listener.Listen(1);
            }
            catch (SocketException)
            {
                throw new GameException($"Port {port} is in use. If the other copy hosts, press J to join it.");
            }

            Task<Socket> guest = listener.AcceptAsync();
            await Task.WhenAny(guest, Task.Delay(Timeout.Infinite, cancellation));
            cancellation.ThrowIfCancellationRequested();
            return new Peer(await guest, isHost: true);
        }

        /// <summary>Waits until there is a host, and joins it.</summary>
        public static async Task<Peer> JoinAsync(int port, CancellationToken cancellation)
        {
            while (true)
            {
                var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
                try
                {
                    await socket.ConnectAsync(IPAddress.Loopback, port);
                    return new Peer(socket, isHost: false);
                }
                catch (SocketException)
                {
                    socket.Dispose();
                    await Task.Delay(RetryWait, cancellation);
                }
            }
        }

        public void Send(string line)
        {
            try
            {
                _stream.Write(Encoding.UTF8.GetBytes(line + "\n"));
            }
            catch (IOException)
            {
                // The lines that the other player sent before leaving may finish the match. If not, ReceiveAsync says so.
            }
        }

        /// <exception cref="GameException">The other player has left, or has been silent for too long.</exception>
        public async Task<string> ReceiveAsync(CancellationToken cancellation = default)
        {
            using var timer = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
            Task<string?> line = _reader.ReadLineAsync();
            await Task.WhenAny(line, Task.Delay(Patience, timer.Token));
            timer.Cancel();
            cancellation.ThrowIfCancellationRequested();
            if (!line.IsCompleted)
            {
                throw new GameException("The other player has stopped answering.");
            }

            if (line.IsFaulted || line.Result is null)
            {
                throw new GameException("The other player has left.");
            }

            return line.Result;
        }

        /// <summary>Sends a line, and returns the other player's.</summary>
        public Task<string> ExchangeAsync(string line, CancellationToken cancellation)
        {
            Send(line);
            return ReceiveAsync(cancellation);
        }

        public void Dispose() => _reader.Dispose();
    }
}
