namespace Packhouse.Game
{
    /// <summary>The names of the native libraries, which differ on each system.</summary>
    internal static class Libraries
    {
#if WINDOWS
        public const string Sdl = "SDL2.dll";
        public const string SdlImage = "SDL2_image.dll";
        public const string SdlMixer = "SDL2_mixer.dll";
        public const string SdlTtf = "SDL2_ttf.dll";
        public const string HarfBuzz = "libharfbuzz-0.dll";
        public const string FriBidi = "libfribidi-0.dll";
#elif MACOS
        public const string Sdl = "libSDL2-2.0.0.dylib";
        public const string SdlImage = "libSDL2_image-2.0.0.dylib";
        public const string SdlMixer = "libSDL2_mixer-2.0.0.dylib";
        public const string SdlTtf = "libSDL2_ttf-2.0.0.dylib";
        public const string HarfBuzz = "libharfbuzz.0.dylib";
        public const string FriBidi = "libfribidi.0.dylib";
#else
        public const string Sdl = "libSDL2-2.0.so.0";
        public const string SdlImage = "libSDL2_image-2.0.so.0";
        public const string SdlMixer = "libSDL2_mixer-2.0.so.0";
        public const string SdlTtf = "libSDL2_ttf-2.0.so.0";
        public const string HarfBuzz = "libharfbuzz.so.0";
        public const string FriBidi = "libfribidi.so.0";
#endif
    }
}
