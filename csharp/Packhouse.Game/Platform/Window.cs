using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse.Game
{
    /// <summary>The game's window, with its keyboard and its clock. Only the main thread uses it.</summary>
    internal sealed class Window : IDisposable
    {
        public const int TicksPerSecond = 60;

        /// <summary>After a longer stall the game loses the time, so that the player is not killed while it catches up.</summary>
        public const int MaxTicksPerFrame = 15;

        private readonly IntPtr _renderer;
        private readonly Lettering _lettering;
        private readonly Stopwatch _clock = Stopwatch.StartNew();
        private readonly HashSet<Key> _held = new();
        private readonly List<Key> _pressed = new();
        private long _ticksCounted;

        public Window(string title, int width, string fontFolder)
        {
            // If this fails, so does the next call, with the reason.
            _ = Sdl.SDL_Init(Sdl.InitVideo);
            int height = width * Canvas.Height / Canvas.Width;
            IntPtr window = Sdl.SDL_CreateWindow(Sdl.Utf8(title), Sdl.AnyPosition, Sdl.AnyPosition, width, height, Sdl.ResizableAndSharp);
            Sdl.Checked(window, "a window");
            _renderer = Sdl.Checked(Sdl.SDL_CreateRenderer(window, -1, Sdl.WaitForDisplay), "a renderer");
            _ = Sdl.SDL_RenderSetLogicalSize(_renderer, Canvas.Width, Canvas.Height);
            _ = Sdl.SDL_SetRenderDrawBlendMode(_renderer, Sdl.AlphaBlending);
            _lettering = new Lettering(_renderer, fontFolder);
            Canvas = new Canvas(_renderer, _lettering);
        }

        public Canvas Canvas { get; }

        /// <summary>The keys that went down since the frame before, in order.</summary>
        public IReadOnlyList<Key> Pressed => _pressed;

        /// <summary>The time since the window opened.</summary>
        public float Seconds => (float)_clock.Elapsed.TotalSeconds;

        public bool WasPressed(Key key) => _pressed.Contains(key);

        public bool IsHeld(Key key) => _held.Contains(key);

        /// <summary>Shows what was drawn, waits for the next tick, and reads the keyboard. Returns how many ticks have passed.</summary>
        /// <exception cref="OperationCanceledException">The player has closed the window.</exception>
        public int NextFrame()
        {
            Sdl.SDL_RenderPresent(_renderer);
            _ = Sdl.SDL_RenderClear(_renderer);
            _lettering.Tidy();
            long before = _ticksCounted;
            while ((_ticksCounted = (long)(_clock.Elapsed.TotalSeconds * TicksPerSecond)) == before)
            {
                Thread.Sleep(1);
            }

            ReadEvents();
            return (int)Math.Min(_ticksCounted - before, MaxTicksPerFrame);
        }

        /// <summary>Goes on drawing until a task ends, and returns its result.</summary>
        public T WaitFor<T>(Task<T> task, Action draw)
        {
            while (!task.IsCompleted)
            {
                draw();
                NextFrame();
            }

            return task.GetAwaiter().GetResult();
        }

        public void Dispose() => Sdl.SDL_Quit();

        private void ReadEvents()
        {
            _pressed.Clear();
            while (Sdl.SDL_PollEvent(out Sdl.Event found) != 0)
            {
                if (found.Type == Sdl.QuitEvent)
                {
                    throw new OperationCanceledException();
                }

                if (found.Type == Sdl.KeyUpEvent)
                {
                    _held.Remove(found.Key);
                }
                else if (found.Type == Sdl.KeyDownEvent && found.IsRepeat == 0)
                {
                    _held.Add(found.Key);
                    _pressed.Add(found.Key);
                }
            }
        }
    }
}
