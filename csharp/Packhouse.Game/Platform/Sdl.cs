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
        public const int NearestScaling = 0;
        public const int LinearScaling = 1;
        public const uint QuitEvent = 0x100;
        public const uint KeyDownEvent = 0x300;
        public const uint KeyUpEvent = 0x301;

        private const string Library = Libraries.Sdl;

        /// <summary>Returns what SDL made, or throws its reason for making nothing.</summary>
        public static IntPtr Checked(IntPtr made, string what)
        {
            if (made == IntPtr.Zero)
            {
                throw new GameException($"SDL could not open {what}: {Marshal.PtrToStringUTF8(SDL_GetError())}");
            }

            return made;
        }

        /// <summary>Returns the width and the height of a surface.</summary>
        public static (int Width, int Height) SizeOf(IntPtr surface)
        {
            // They follow its flags and the pointer to its format.
            int offset = 2 * IntPtr.Size;
            return (Marshal.ReadInt32(surface, offset), Marshal.ReadInt32(surface, offset + sizeof(int)));
        }

        /// <summary>Returns a smoothed, see-through texture of a surface, or zero if it is too large. It frees the surface.</summary>
        public static IntPtr TurnIntoTexture(IntPtr renderer, IntPtr surface)
        {
            IntPtr texture = SDL_CreateTextureFromSurface(renderer, surface);
            SDL_FreeSurface(surface);
            _ = SDL_SetTextureBlendMode(texture, AlphaBlending);
            _ = SDL_SetTextureScaleMode(texture, LinearScaling);
            return texture;
        }

        /// <summary>Returns the language that the system's user likes best, such as <c>pt-BR</c>, or null if it does not say.</summary>
        public static string? FindSystemLanguage()
        {
            IntPtr locales = SDL_GetPreferredLocales();
            if (locales == IntPtr.Zero)
            {
                return null;
            }

            string? language = Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(locales));
            string? country = Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(locales, IntPtr.Size));
            SDL_free(locales);
            return country is null ? language : $"{language}-{country}";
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
        public static extern int SDL_RenderFlush(IntPtr renderer);

        [DllImport(Library)]
        public static extern void SDL_RenderPresent(IntPtr renderer);

        [DllImport(Library)]
        public static extern IntPtr SDL_RWFromConstMem(IntPtr memory, int size);

        [DllImport(Library)]
        public static extern IntPtr SDL_GetPreferredLocales();

        [DllImport(Library)]
        public static extern void SDL_free(IntPtr memory);

        [DllImport(Library)]
        public static extern int SDL_SetTextureBlendMode(IntPtr texture, int mode);

        [DllImport(Library)]
        public static extern void SDL_DestroyTexture(IntPtr texture);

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
