namespace Packhouse
{
    /// <summary>The bytes of a pack with its own assets.</summary>
    /// <param name="Whole">The bytes of all its files.</param>
    /// <param name="Download">What the phone fetches. It is less if the phone can use a patch.</param>
    internal sealed record PackSize(long Whole, long Download)
    {
        /// <summary>Returns how much of the download is done, when so many bytes of the files are here.</summary>
        public long Done(long received)
        {
            if (received >= Whole)
            {
                return Download;
            }

            // The product may not fit a long.
            return (long)(Download * (decimal)received / Whole);
        }
    }
}
