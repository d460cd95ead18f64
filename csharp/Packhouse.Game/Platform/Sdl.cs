using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Packhouse.Game
{
    /// <summary>The few functions of SDL 2.0.18 that the game calls.</summary>
    internal static class Sdl
    {
        public const uint InitVideo = 0x20;
        public const int AnyPosition = 0x1FFF0000;
        public const uint ResizableAndSharp = 0x2020;
        public const uint WaitForDisplay = 0x4;
        public const int AlphaBlending = 1;
        public const int LinearScaling = 1;
        public const uint QuitEvent = 0x100;
        public const uint KeyDownEvent = 0x300;
        public const uint KeyUpEvent = 0x301;

#if WINDOWS
        private const string Library = "SDL2.dll";
#elif MACOS
        private const string Library = "libSDL2-2.0.0.dylib";
#else
        private const string Library = "libSDL2-2.0.so.0";
#endif

        /// <summary>Returns what SDL made, or throws its reason for making nothing.</summary>
        public static IntPtr Checked(IntPtr made, string what)
        {
            if (made == IntPtr.Zero)
            {
                throw new GameException($"SDL could not open {what}: {Marshal.PtrToStringUTF8(SDL_GetError())}");
            }

            return made;
        }

        [DllImport(Library)]
        public static extern int SDL_Init(uint flags);

        [DllImport(Library)]
        public static extern void SDL_Quit();

        [DllImport(Library)]
        public static extern IntPtr SDL_GetError();

        [DllImport(Library)]
        public static extern IntPtr SDL_CreateWindow(byte[] title, int x, int y, int width, int height, uint flags);

        [DllImport(Library)]
        public static extern IntPtr SDL_CreateRenderer(IntPtr window, int driver, uint flags);

        [DllImport(Library)]
        public static extern int SDL_RenderSetLogicalSize(IntPtr renderer, int width, int height);

        [DllImport(Library)]
        public static extern int SDL_SetRenderDrawBlendMode(IntPtr renderer, int mode);

        [DllImport(Library)]
        public static extern int SDL_RenderClear(IntPtr renderer);

        [DllImport(Library)]
        public static extern int SDL_RenderGeometry(IntPtr renderer, IntPtr texture, Vertex[] vertices, int count, IntPtr indices, int indexCount);

        [DllImport(Library)]
        public static extern void SDL_RenderPresent(IntPtr renderer);

        [DllImport(Library)]
        public static extern IntPtr SDL_RWFromFile(byte[] path, byte[] mode);

        [DllImport(Library)]
        public static extern IntPtr SDL_LoadBMP_RW(IntPtr file, int closesFile);

        [DllImport(Library)]
        public static extern IntPtr SDL_CreateTextureFromSurface(IntPtr renderer, IntPtr surface);

        [DllImport(Library)]
        public static extern int SDL_SetTextureScaleMode(IntPtr texture, int mode);

        [DllImport(Library)]
        public static extern void SDL_FreeSurface(IntPtr surface);

        [DllImport(Library)]
        public static extern int SDL_PollEvent(out Event found);

        /// <summary>Returns text as C wants it.</summary>
        public static byte[] Utf8(string text) => System.Text.Encoding.UTF8.GetBytes(text + "\0");

        [StructLayout(LayoutKind.Sequential)]
        public struct Vertex
        {
            public Vector2 Position;
            public Paint Colour;
            public Vector2 TexturePosition;
        }

        /// <summary>An <c>SDL_Event</c>, with only the fields of a key's event.</summary>
        [StructLayout(LayoutKind.Explicit, Size = 56)]
        public struct Event
        {
            [FieldOffset(0)]
            public uint Type;

            [FieldOffset(13)]
            public byte IsRepeat;

            [FieldOffset(20)]
            public Key Key;
        }
    }
}
