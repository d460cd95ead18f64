using System;
using System.IO;
using System.Threading.Tasks;
using Packhouse.Play;

namespace Packhouse.Game
{
    /// <summary>What lasts for the whole run of the game: the engine profile that it ships with, its phone, and the player's language.</summary>
    internal sealed class App
    {
        private App(EngineProfile profile, Phone phone, string? language)
        {
            Profile = profile;
            Phone = phone;
            Language = language;
        }

        public EngineProfile Profile { get; }

        public Phone Phone { get; }

        public string? Language { get; }

        public static async Task<App> OpenAsync(Flags flags)
        {
            var profile = EngineProfile.Parse(await File.ReadAllBytesAsync(Path.Combine(flags.App, "profile.json")));
            string config = await File.ReadAllTextAsync(Path.Combine(flags.App, "phone.json"));
            // A real game makes a random id once, and keeps it. Here each store counts as one install.
            var device = new DeviceInfo(Path.GetFullPath(flags.Store), "android", profile.Api);
            var options = new PhoneOptions { Audience = new AudienceInfo(flags.Region, flags.AppVersion, flags.Tags) };
            string? language = flags.Language ?? Sdl.FindSystemLanguage();
            return new App(profile, await Phone.OpenAsync(config, new FileStorage(flags.Store), device, options), language);
        }

        /// <summary>Loads a pack with its assets, or returns null if any is malformed. Either way, the phone reports how it went.</summary>
        public async Task<Content?> TryLoadAsync(PackHandle handle)
        {
            if (!Content.TryLoad(handle, Profile, out Content? content, out string? problem))
            {
                Console.WriteLine($"failed: {problem}");
                return null;
            }

            try
            {
                await Assets.LoadAsync(content);
            }
            catch (Exception error) when (error is GameException or IOException)
            {
                Console.WriteLine($"failed: {error.Message}");
                _ = handle.FailAsync();
                return null;
            }

            _ = handle.ConfirmAsync();
            return content;
        }
    }
}
