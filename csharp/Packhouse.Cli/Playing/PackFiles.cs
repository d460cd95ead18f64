using System;
using System.Collections.Generic;
using System.IO;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>Opens packs and profiles that come as plain files, and not from a phone.</summary>
    internal static class PackFiles
    {
        /// <summary>Opens a pack, given how to get the bytes of each pack and each asset by its hash.</summary>
        /// <exception cref="InvalidContentException">A file is not a pack, or the platform lacks one of its assets.</exception>
        public static Pack Open(string hash, string platform, Func<string, byte[]> readPack, Func<string, byte[]> readAsset)
        {
            var files = new Dictionary<string, PackFile>();
            var pending = new Stack<string>(new[] { hash });
            while (pending.TryPop(out string? next))
            {
                if (files.ContainsKey(next))
                {
                    continue;
                }

                files[next] = new PackFile(readPack(next));
                foreach (string pin in files[next].Deps.Values)
                {
                    pending.Push(pin);
                }
            }

            return Pack.Open(hash, files, platform, file => new PackAsset(file, file.Hash, () => new MemoryStream(readAsset(file.Hash))))
                ?? throw new InvalidContentException($"the pack has no files for {platform}");
        }

        /// <summary>Reads the file that <c>studio profile export</c> wrote. With no path, it returns the built-in profile.</summary>
        /// <exception cref="RefusalException">The file cannot be read, or is no such profile.</exception>
        public static EngineProfile ReadProfile(string? path)
        {
            try
            {
                using Stream file = path is null ? typeof(PackFiles).Assembly.GetManifestResourceStream("profile.json") : File.OpenRead(path);
                return EngineProfile.Parse(Disk.ReadToEnd(file));
            }
            catch (Exception error) when (error is InvalidContentException or IOException or UnauthorizedAccessException or ArgumentException)
            {
                throw new RefusalException(new Finding("bad-profile", error.Message, "Write it with `studio profile export --out FILE`.", path));
            }
        }
    }
}
