using System;
using System.Runtime.InteropServices;

namespace Packhouse.Game
{
    /// <summary>The few functions of SDL2_mixer that the game calls. It decodes WAV, Ogg Vorbis and MP3, and mixes them.</summary>
    internal static class Mixer
    {
        public const ushort Signed16Bit = 0x8010;
        public const int Forever = -1;
        public const int FullVolume = 128;

        /// <summary>Decodes a whole file into a chunk. Returns zero if it does not decode.</summary>
        public static IntPtr Decode(byte[] file)
        {
            var pinned = GCHandle.Alloc(file, GCHandleType.Pinned);
            IntPtr chunk = Mix_LoadWAV_RW(Sdl.SDL_RWFromConstMem(pinned.AddrOfPinnedObject(), file.Length), closesSource: 1);
            pinned.Free();
            return chunk;
        }

        [DllImport(Libraries.SdlMixer)]
        public static extern int Mix_OpenAudio(int samplesPerSecond, ushort format, int speakers, int bufferSamples);

        [DllImport(Libraries.SdlMixer)]
        public static extern void Mix_CloseAudio();

        [DllImport(Libraries.SdlMixer)]
        public static extern int Mix_AllocateChannels(int count);

        [DllImport(Libraries.SdlMixer)]
        public static extern void Mix_FreeChunk(IntPtr chunk);

        [DllImport(Libraries.SdlMixer)]
        public static extern int Mix_PlayChannelTimed(int channel, IntPtr chunk, int repeats, int milliseconds);

        [DllImport(Libraries.SdlMixer)]
        public static extern int Mix_HaltChannel(int channel);

        [DllImport(Libraries.SdlMixer)]
        public static extern int Mix_Volume(int channel, int volume);

        [DllImport(Libraries.SdlMixer)]
        public static extern int Mix_SetPanning(int channel, byte left, byte right);

        [DllImport(Libraries.SdlMixer)]
        private static extern IntPtr Mix_LoadWAV_RW(IntPtr source, int closesSource);
    }
}
