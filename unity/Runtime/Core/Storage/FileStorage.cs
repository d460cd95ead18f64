using System;
using System.Collections.Generic;
using System.IO;

namespace Packhouse
{
    /// <summary>Keeps a phone's store in an ordinary folder. Threads and processes may share it.</summary>
    public sealed class FileStorage : IStorage
    {
        private readonly string _folder;

        /// <summary>Names the folder, which is made at the first write. It does not touch the disk.</summary>
        /// <exception cref="ArgumentException">The name is empty.</exception>
        public FileStorage(string folder)
        {
            _folder = Path.GetFullPath(folder);
        }

        /// <inheritdoc/>
        public Stream? OpenRead(string path)
        {
            if (!Exists(path))
            {
                return null;
            }

            const FileShare Share = FileShare.ReadWrite | FileShare.Delete;
            return Guard(() => new FileStream(Locate(path), FileMode.Open, FileAccess.Read, Share, bufferSize: 1));
        }

        /// <inheritdoc/>
        public Stream? TryOpenExclusive(string path) => Guard(() => ExclusiveFile.TryOpen(Locate(path)));

        /// <inheritdoc/>
        public bool Exists(string path) => File.Exists(Locate(path));

        /// <inheritdoc/>
        public void Move(string source, string destination) => Guard(() =>
        {
            // .NET Standard has no move that overwrites.
            if (Exists(destination))
            {
                File.Replace(Locate(source), Locate(destination), destinationBackupFileName: null);
            }
            else
            {
                File.Move(Locate(source), Locate(destination));
            }
        });

        /// <inheritdoc/>
        public void Delete(string path)
        {
            if (Exists(path))
            {
                Guard(() => File.Delete(Locate(path)));
            }
        }

        /// <inheritdoc/>
        public IReadOnlyDictionary<string, long> List(string folder)
        {
            var sizes = new Dictionary<string, long>();
            var directory = new DirectoryInfo(Locate(folder));
            if (!directory.Exists)
            {
                return sizes;
            }

            foreach (FileInfo file in Guard(() => directory.GetFiles()))
            {
                // Another thread may have renamed it meanwhile.
                if (file.Exists)
                {
                    sizes[file.Name] = file.Length;
                }
            }

            return sizes;
        }

        /// <inheritdoc/>
        public long? GetFreeBytes()
        {
            try
            {
                // Mono falls back on the root for a folder whose volume it does not list. On a phone, that is another disk.
                var drive = new DriveInfo(_folder);
                return drive.Name == "/" ? null : drive.AvailableFreeSpace;
            }
            catch (Exception error) when (error is IOException or ArgumentException or UnauthorizedAccessException or NotSupportedException)
            {
                return null;
            }
        }

        /// <inheritdoc/>
        public string Locate(string path) => Path.Combine(_folder, path.Replace('/', Path.DirectorySeparatorChar));

        private static void Guard(Action work) => Guard(() =>
        {
            work();
            return true;
        });

        /// <summary>Runs file work, and reports a lack of permission like any other trouble with the disk.</summary>
        private static T Guard<T>(Func<T> work)
        {
            try
            {
                return work();
            }
            catch (UnauthorizedAccessException error)
            {
                throw new IOException(error.Message, error);
            }
        }
    }
}
