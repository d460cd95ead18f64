using System.Collections.Generic;
using System.IO;

namespace Packhouse
{
    /// <summary>The phone's own folder. <see cref="FileStorage"/> is the usual one.</summary>
    /// <remarks>
    /// Paths are relative, with forward slashes, such as <c>p/HASH.sbp</c>. Every method is called on worker threads, several
    /// at once, and reports trouble with the disk as an <see cref="IOException"/>.
    /// </remarks>
    public interface IStorage
    {
        /// <summary>Opens a file to read, or returns null if there is none. The file may be replaced or deleted while open.</summary>
        Stream? OpenRead(string path);

        /// <summary>Opens a file to read and write, making it and its folder if need be, and keeping what it holds.</summary>
        /// <returns>
        /// Null while any thread or process has the file open in this way. That lock must end when its process does.
        /// Otherwise a stream that can seek, and whose <see cref="Stream.Flush"/> makes its bytes survive a power loss.
        /// </returns>
        Stream? TryOpenExclusive(string path);

        /// <summary>Returns whether a file exists.</summary>
        bool Exists(string path);

        /// <summary>Renames a file in one step, replacing any file that has the new name.</summary>
        void Move(string source, string destination);

        /// <summary>Deletes a file, if it exists.</summary>
        void Delete(string path);

        /// <summary>Returns the size of each file in a folder, by name. A folder that does not exist is empty.</summary>
        IReadOnlyDictionary<string, long> List(string folder);

        /// <summary>Returns how many more bytes the folder's disk takes, or null if that is unknown.</summary>
        /// <remarks>With null, the phone learns of a full disk from a write that fails with the system's code for it.</remarks>
        long? GetFreeBytes();

        /// <summary>Returns what the game gets as <see cref="PackAsset.Location"/> for a file.</summary>
        string Locate(string path);
    }
}
