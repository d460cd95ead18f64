using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Packhouse
{
    /// <summary>An asset's verified file. It stays in place until its <see cref="PackHandle"/> is disposed. Threads may share it.</summary>
    public sealed class PackAsset
    {
        private readonly AssetFile _file;
        private readonly Func<Stream?> _open;

        internal PackAsset(AssetFile file, string location, Func<Stream?> open)
        {
            _file = file;
            _open = open;
            Location = location;
        }

        /// <summary>The hash of the file.</summary>
        public string Hash => _file.Hash;

        /// <summary>The length of the file, in bytes.</summary>
        public long Size => _file.Size;

        /// <summary>The media type, such as <c>audio/ogg</c>.</summary>
        public string MediaType => _file.MediaType;

        /// <summary>Where the file is: a full path, or whatever a custom storage or shipped store gives.</summary>
        public string Location { get; }

        /// <summary>All that the pack says of this file, such as which object of a bundle it is.</summary>
        internal JsonValue Json => _file.Json;

        /// <summary>Reads the whole file on a worker thread.</summary>
        /// <exception cref="IOException">The file cannot be read, or was removed after the handle was disposed.</exception>
        public Task<byte[]> ReadAllBytesAsync(CancellationToken cancellation = default) => Task.Run(ReadAllBytes, cancellation);

        internal byte[] ReadAllBytes()
        {
            using Stream stream = _open()
                ?? throw new FileNotFoundException("The asset is gone. Keep its handle until it is read.", Location);
            return Disk.ReadToEnd(stream);
        }
    }
}
