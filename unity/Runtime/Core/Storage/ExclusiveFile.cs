using System;
using System.Collections.Concurrent;
using System.IO;

namespace Packhouse
{
    /// <summary>An unbuffered file that keeps out other threads and processes while it is open.</summary>
    /// <remarks>
    /// <see cref="FileShare.None"/> does that on .NET, but on Mono only <see cref="FileStream.Lock"/> does. That lock belongs to
    /// the whole process, and ends when any of its handles to the file closes. So this process never opens such a file twice.
    /// </remarks>
    internal sealed class ExclusiveFile : FileStream
    {
        private static readonly ConcurrentDictionary<string, bool> OpenPaths = new();

        private string? _claimedPath;

        private ExclusiveFile(string path)
            : base(path, FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.None, bufferSize: 1)
        {
        }

        /// <summary>Opens the file, or returns null if something else has it open.</summary>
        public static ExclusiveFile? TryOpen(string path)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            if (!OpenPaths.TryAdd(path, true))
            {
                return null;
            }

            ExclusiveFile? file = null;
            try
            {
                file = new ExclusiveFile(path);
                file.LockIfSupported();
                file._claimedPath = path;
                return file;
            }
            catch (IOException) when (file is not null || File.Exists(path))
            {
                return null;
            }
            finally
            {
                if (file?._claimedPath is null)
                {
                    file?.Dispose();
                    OpenPaths.TryRemove(path, out _);
                }
            }
        }

        public override void Flush() => Flush(flushToDisk: true);

        protected override void Dispose(bool disposing)
        {
            try
            {
                base.Dispose(disposing);
            }
            finally
            {
                if (_claimedPath is not null)
                {
                    OpenPaths.TryRemove(_claimedPath, out _);
                    _claimedPath = null;
                }
            }
        }

        private void LockIfSupported()
        {
            try
            {
                Lock(0, 1);
            }
            catch (PlatformNotSupportedException)
            {
                // This is .NET on macOS, where FileShare.None has done it.
            }
        }
    }
}
