using System;
using System.IO;

namespace Packhouse
{
    /// <summary>Reads and writes whole files of a store.</summary>
    internal static class Disk
    {
        // What .NET gives a full disk or quota: ENOSPC, EDQUOT on Linux and on Apple's systems, and two codes of Windows and Mono.
        private static readonly int[] FullDiskCodes = { 28, 122, 69, unchecked((int)0x80070027), unchecked((int)0x80070070) };

        /// <summary>Returns whether a write failed because the disk, or the app's quota on it, is full.</summary>
        public static bool IsFull(Exception? error) => error is IOException && Array.IndexOf(FullDiskCodes, error.HResult) >= 0;

        /// <summary>Returns whether a download failed for lack of room, under the store's limit or on the disk.</summary>
        public static bool IsLackOfRoom(Exception? error) => error is StoreFullException || IsFull(error);

        /// <summary>Returns a file's bytes, or null if it is absent or cannot be read.</summary>
        public static byte[]? TryRead(Func<string, Stream?> open, string path) => TryRead(open, path, ReadToEnd);

        /// <summary>Returns what <paramref name="read"/> makes of a file, or null if it is absent or cannot be read.</summary>
        public static T? TryRead<T>(Func<string, Stream?> open, string path, Func<Stream, T> read)
            where T : class
        {
            try
            {
                using Stream? stream = open(path);
                return stream is null ? null : read(stream);
            }
            catch (IOException)
            {
                return null;
            }
        }

        public static byte[] ReadToEnd(Stream stream)
        {
            using var copy = new MemoryStream(stream.CanSeek ? (int)Math.Min(stream.Length, int.MaxValue) : 0);
            stream.CopyTo(copy);
            return copy.Length == copy.Capacity ? copy.GetBuffer() : copy.ToArray();
        }

        /// <summary>Writes a draft durably and then renames it, so that the file is always whole.</summary>
        public static void Replace(this IStorage storage, string path, byte[] bytes, string draftPath)
        {
            try
            {
                using (Stream draft = storage.OpenExclusive(draftPath))
                {
                    draft.SetLength(0);
                    draft.Write(bytes, 0, bytes.Length);
                    draft.Flush();
                }

                storage.Move(draftPath, path);
            }
            catch (IOException)
            {
                storage.TryDelete(draftPath);
                throw;
            }
        }

        public static Stream OpenExclusive(this IStorage storage, string path) =>
            storage.TryOpenExclusive(path) ?? throw new IOException($"{path} is in use by another process");

        /// <summary>Deletes a file if it can. One that stays is a stray file, which a later eviction removes.</summary>
        public static void TryDelete(this IStorage storage, string path)
        {
            try
            {
                storage.Delete(path);
            }
            catch (IOException)
            {
            }
        }
    }
}
