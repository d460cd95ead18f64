using System;
using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>Names a patch file by its hash.</summary>
    internal abstract class PatchRef
    {
        protected PatchRef(Fields fields)
        {
            Hash = fields.Text("hash", TextRule.Hash);
            Size = fields.Integer("size", max: Patch.MaxBytes);
        }

        public string Hash { get; }

        public long Size { get; }

        /// <summary>Reads an object's <c>patches</c>. If any part is malformed there are none, as for a client that ignores them.</summary>
        public static IReadOnlyList<T> ReadAll<T>(Fields fields, Func<Fields, T> read)
        {
            if (!fields.Has("patches"))
            {
                return Array.Empty<T>();
            }

            try
            {
                return fields.Children("patches", read);
            }
            catch (InvalidContentException)
            {
                return Array.Empty<T>();
            }
        }
    }
}
