using System;
using System.IO;

namespace Packhouse.Game
{
    /// <summary>A small duel that shows how a game uses Packhouse. Start reading here.</summary>
    /// <remarks>
    /// <see cref="App"/>, <see cref="Splash"/>, <see cref="Picks"/> and <see cref="Room"/> get the packs. <see cref="Duel"/> plays a map,
    /// and <c>Drawing/</c> shows what the runtime reports. <c>Platform/</c> stands in for a game engine.
    /// </remarks>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            try
            {
                Run(new Flags(arguments));
                return 0;
            }
            catch (OperationCanceledException)
            {
                // The player has closed the window.
                return 0;
            }
            catch (Exception error) when (error is DllNotFoundException or EntryPointNotFoundException)
            {
                Console.Error.WriteLine("The game needs SDL2 (2.0.18), SDL2_image, SDL2_mixer, SDL2_ttf (2.20), HarfBuzz and FriBidi.");
                Console.Error.WriteLine(error.Message);
                return 1;
            }
            catch (Exception error) when (error is GameException or InvalidContentException or IOException or UnauthorizedAccessException)
            {
                Console.Error.WriteLine(error.Message);
                return 1;
            }
        }

        private static void Run(Flags flags)
        {
            App app = App.OpenAsync(flags).GetAwaiter().GetResult();
            try
            {
                using var window = new Window("Packhouse", flags.Width, Path.Combine(flags.App, "fonts"));
                var menu = new Menu(window, app);
                CheckResult check = Splash.Show(window, app);
                while (true)
                {
                    MenuChoice choice = menu.Show(check);
                    if (choice == MenuChoice.Quit)
                    {
                        return;
                    }

                    if (choice != MenuChoice.Refresh)
                    {
                        new Lobby(window, app, flags.Port).Play(choice, menu.Picks.ToTable());
                    }

                    // The menu never offers what was killed or pulled back during the match.
                    check = window.WaitFor(app.Phone.ResumeAsync(), () => Notices.Draw(window, "Checking for new content…"));
                }
            }
            finally
            {
                app.Phone.CloseAsync().GetAwaiter().GetResult();
            }
        }
    }
}
