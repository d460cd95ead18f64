using System;
using System.Threading;
using System.Threading.Tasks;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>Takes the player from the menu through a room to a match, and says so if anything ends it early.</summary>
    internal sealed class Lobby
    {
        private readonly Window _window;
        private readonly App _app;
        private readonly int _port;

        public Lobby(Window window, App app, int port)
        {
            _window = window;
            _app = app;
            _port = port;
        }

        public void Play(MenuChoice choice, RoomTable picks)
        {
            using var escape = new CancellationTokenSource();
            try
            {
                using Peer? peer = FindPeer(choice, escape);
                using var room = new Room(_app, picks, peer);
                var bar = new ProgressBar();
                Content map = WaitFor(room.OpenAsync(bar, escape.Token), escape, () => bar.Draw(_window, "Getting the room's packs…"));
                Console.WriteLine($"room: {map.Item}, downloaded {bar.Latest.Done} bytes");
                new MatchScreen(_window, map, room, peer).Show();
            }
            catch (OperationCanceledException) when (escape.IsCancellationRequested)
            {
                // The player has gone back to the menu.
            }
            catch (Exception error) when (error is GameException or InvalidContentException or NotPlayableException)
            {
                Console.WriteLine($"message: {error.Message}");
                Notices.WaitForEnter(_window, () => Notices.Draw(_window, error.Message));
            }
        }

        private Peer? FindPeer(MenuChoice choice, CancellationTokenSource escape) => choice switch
        {
            MenuChoice.Host => WaitFor(Peer.HostAsync(_port, escape.Token), escape, () => AskFor("J")),
            MenuChoice.Join => WaitFor(Peer.JoinAsync(_port, escape.Token), escape, () => AskFor("H")),
            _ => null,
        };

        private void AskFor(string key) => Notices.Draw(_window, $"Press {key} in another copy of the game.");

        /// <summary>Goes on drawing until a task ends. The Escape key cancels it.</summary>
        private T WaitFor<T>(Task<T> task, CancellationTokenSource escape, Action draw)
        {
            return _window.WaitFor(task, DrawAndListen);

            void DrawAndListen()
            {
                draw();
                Notices.DrawKeys(_window.Canvas, "Esc: menu");
                if (_window.WasPressed(Key.Escape))
                {
                    escape.Cancel();
                }
            }
        }
    }
}
