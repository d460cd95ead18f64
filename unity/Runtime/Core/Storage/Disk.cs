using System;
using System.IO;

namespace Packhouse
{
    /// <summary>Reads and writes whole files of a store.</summary>
    internal static class Disk
    {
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
