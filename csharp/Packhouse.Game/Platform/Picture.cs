using System;
using System.Runtime.InteropServices;

namespace Packhouse.Game
{
    /// <summary>A decoded image. Any thread may make one, and only the main thread draws it.</summary>
    internal sealed class Picture
    {
        // SDL_image sets up each decoder on its first use, which two threads must not do at once.
        private static readonly object Decoding = new();

        private IntPtr _surface;
        private IntPtr _texture;
        private bool _isPixelated;

        /// <summary>Decodes a PNG or a JPEG file.</summary>
        /// <exception cref="GameException">SDL_image cannot decode it.</exception>
        public Picture(byte[] file, string name)
        {
            var pinned = GCHandle.Alloc(file, GCHandleType.Pinned);
            try
            {
                lock (Decoding)
                {
                    _surface = Sdl.Checked(IMG_Load_RW(Sdl.SDL_RWFromConstMem(pinned.AddrOfPinnedObject(), file.Length), 1), name);
                }
            }
            finally
            {
                pinned.Free();
            }

            Size = Sdl.SizeOf(_surface);
        }

        /// <summary>The width and the height, in pixels.</summary>
        public (int Width, int Height) Size { get; }

        /// <summary>Returns the image as a texture, which is made when it is first drawn.</summary>
        public IntPtr TextureFor(IntPtr renderer, bool isPixelated)
        {
            if (_surface != IntPtr.Zero)
            {
                _texture = Sdl.TurnIntoTexture(renderer, _surface);
                _surface = IntPtr.Zero;
            }

            if (isPixelated != _isPixelated)
            {
                // SDL draws in batches, and the new mode would also apply to what is still waiting.
                _ = Sdl.SDL_RenderFlush(renderer);
                _ = Sdl.SDL_SetTextureScaleMode(_texture, isPixelated ? Sdl.NearestScaling : Sdl.LinearScaling);
                _isPixelated = isPixelated;
            }

            return _texture;
        }

        [DllImport(Libraries.SdlImage)]
        private static extern IntPtr IMG_Load_RW(IntPtr file, int closesFile);
    }
}
