using System;
using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>Adds up sizes that a file states.</summary>
    internal static class Sizes
    {
        /// <summary>Returns the sum, or 2^53 if it is more than that. A thousand stated sizes could overflow a <c>long</c>.</summary>
        public static long Total(IEnumerable<long> sizes)
        {
            long total = 0;
            foreach (long size in sizes)
            {
                total = Math.Min(total + size, JsonValue.MaxInteger + 1);
            }

            return total;
        }
    }
}
