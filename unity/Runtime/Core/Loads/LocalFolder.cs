using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Packhouse
{
    /// <summary>One reading of a folder that <c>studio pack --out</c> wrote.</summary>
    internal sealed class LocalFolder
    {
        private readonly FileStorage _storage;
        private readonly DeviceInfo _device;
        private readonly string _advice;
        private readonly Dictionary<string, PackFile> _packs = new();
        private readonly Dictionary<string, string> _newestByItem = new();

        public LocalFolder(string folder, DeviceInfo device)
        {
            _storage = new FileStorage(folder);
            _device = device;
            _advice = $"Run `studio pack --out` into {folder} on the document and all that it depends on.";
            try
            {
                foreach (FileInfo file in new DirectoryInfo(folder).GetFiles("*.sbp").OrderBy(file => file.LastWriteTimeUtc))
                {
                    AddPack(file.Name);
                }

                if (_packs.Count == 0 && Problems.Count == 0)
                {
                    Problems.Add($"The folder has no packs. {_advice}");
                }
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                Problems.Add($"The folder cannot be read. {_advice}");
            }
        }

        public IEnumerable<string> Items => _newestByItem.Keys;

        /// <summary>Why the folder, or a pack file in it, could not be read.</summary>
        public List<string> Problems { get; } = new();

        /// <exception cref="NotPlayableException">The item's pack is absent, or lacks something.</exception>
        public Pack Open(string item)
        {
            if (!_newestByItem.TryGetValue(item, out string? hash))
            {
                throw new NotPlayableException($"There is no pack of {item}. {_advice}");
            }

            var closure = new Dictionary<string, PackFile>();
            AddWithDependencies(item, hash, closure);
            return Pack.Open(hash, closure, _device.Platform, OpenAsset)
                ?? throw new NotPlayableException($"An asset of {item} for {_device.Platform} is absent or damaged. {_advice}");
        }

        private void AddPack(string name)
        {
            string hash = Path.GetFileNameWithoutExtension(name);
            byte[]? bytes = Disk.TryRead(_storage.OpenRead, name);
            if (bytes is null || Hashes.Of(bytes) != hash)
            {
                Problems.Add($"{name} does not have the hash in its name. Delete it.");
                return;
            }

            try
            {
                _packs[hash] = new PackFile(bytes);
                _newestByItem[_packs[hash].Item] = hash;
            }
            catch (InvalidContentException error)
            {
                Problems.Add($"{name}: {error.Message}");
            }
        }

        private void AddWithDependencies(string item, string hash, Dictionary<string, PackFile> closure)
        {
            if (!_packs.TryGetValue(hash, out PackFile? pack))
            {
                throw new NotPlayableException($"A pack depends on {item}, whose file {hash}.sbp is absent. {_advice}");
            }

            if (pack.Api > _device.Api)
            {
                throw new NotPlayableException($"{item} needs api {pack.Api}, and this app has api {_device.Api}.");
            }

            if (closure.TryAdd(hash, pack))
            {
                foreach ((string dependency, string dependencyHash) in pack.Deps)
                {
                    AddWithDependencies(dependency, dependencyHash, closure);
                }
            }
        }

        private PackAsset? OpenAsset(AssetFile file)
        {
            string name = $"{file.Hash}.bin";
            if (Disk.TryRead(_storage.OpenRead, name, Hashes.Of) != file.Hash)
            {
                return null;
            }

            return new PackAsset(file, _storage.Locate(name), () => _storage.OpenRead(name));
        }
    }
}
