using System.IO;

namespace Packhouse
{
    /// <summary>A store inside the app, made by <c>studio phone fill</c>. It is read where it lies, and never written.</summary>
    /// <remarks>Paths, threads and errors are as for <see cref="IStorage"/>.</remarks>
    public interface IShippedStore
    {
        /// <summary>Opens a file to read, or returns null if there is none. The stream need not seek.</summary>
        Stream? OpenRead(string path);

        /// <summary>Returns what the game gets as <see cref="PackAsset.Location"/> for a file.</summary>
        string Locate(string path);
    }
}
