using System;

namespace Packhouse.Play
{
    /// <summary>Makes the exception that fails a load. It is thrown only while loading, never during a tick.</summary>
    internal static class Malformed
    {
        public static InvalidContentException Because(string reason) => new(reason);

        public static void Unless(bool holds, string reason)
        {
            if (!holds)
            {
                throw Because(reason);
            }
        }

        /// <summary>Returns the place of a name among the known ones, which is the value of its enum member.</summary>
        public static int IndexOf(string name, params string[] known)
        {
            int index = Array.IndexOf(known, name);
            return index >= 0 ? index : throw Because($"\"{name}\" is not one of {string.Join(", ", known)}");
        }

        /// <summary>Reads one part of a document, and puts the part's name before the reason of any failure.</summary>
        public static T Within<T>(string part, Func<T> read)
        {
            try
            {
                return read();
            }
            catch (InvalidContentException error)
            {
                throw Because($"{part}: {error.Message}");
            }
        }
    }
}
