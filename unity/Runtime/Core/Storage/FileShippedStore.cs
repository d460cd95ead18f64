using System.IO;

namespace Packhouse
{
    /// <summary>A shipped store that is an ordinary folder.</summary>
    public sealed class FileShippedStore : IShippedStore
    {
        private readonly FileStorage _files;

        /// <summary>Names the folder that <c>studio phone fill</c> wrote. It does not touch the disk.</summary>
        public FileShippedStore(string folder)
        {
            _files = new FileStorage(folder);
        }

        /// <inheritdoc/>
        public Stream? OpenRead(string path) => _files.OpenRead(path);

        /// <inheritdoc/>
        public string Locate(string path) => _files.Locate(path);
    }
}
