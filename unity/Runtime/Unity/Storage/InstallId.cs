using System;
using System.IO;

namespace Packhouse
{
    /// <summary>Keeps the random id that decides an install's place in rollouts.</summary>
    internal static class InstallId
    {
        /// <summary>Returns the id in a folder, making it at the first launch. Returns null if it cannot be kept.</summary>
        /// <remarks>An id that changed at each launch would move the phone in and out of rollouts. With null it is in none.</remarks>
        public static string? ReadOrMake(string folder)
        {
            string path = Path.Combine(folder, "install-id");
            try
            {
                if (!File.Exists(path) || !Guid.TryParse(File.ReadAllText(path), out Guid id))
                {
                    id = Guid.NewGuid();
                    File.WriteAllText(path, id.ToString());
                }

                return id.ToString();
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                return null;
            }
        }
    }
}
