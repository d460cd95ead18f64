using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Packhouse
{
    /// <summary>Finds the entries that differ between two versions of a page, without parsing the others.</summary>
    /// <remarks>A release of 100 packs may touch every page of a list, and parsing them all would take longer than the downloads.</remarks>
    internal static class PageChanges
    {
        // The registry writes a page's entries between these, with no spaces.
        private static readonly byte[] PageStart = Encoding.ASCII.GetBytes("{\"format\":1,\"items\":{");
        private static readonly byte[] PageEnd = Encoding.ASCII.GetBytes("}}");

        /// <summary>Checks and returns the changed entries of a new page. All its others are the old page's, byte for byte.</summary>
        /// <param name="oldPage">A page that was checked earlier.</param>
        /// <param name="newPage">The page that replaces it.</param>
        /// <returns>Null unless both pages have the registry's layout and the same items.</returns>
        /// <exception cref="InvalidContentException">A changed entry is malformed.</exception>
        public static Dictionary<string, Entry>? Find(byte[] oldPage, byte[] newPage)
        {
            List<ArraySegment<byte>>? oldEntries = Split(oldPage);
            List<ArraySegment<byte>>? newEntries = Split(newPage);
            if (oldEntries is null || newEntries is null || oldEntries.Count != newEntries.Count)
            {
                return null;
            }

            var gone = new List<ArraySegment<byte>>();
            var come = new List<ArraySegment<byte>>();
            for (int index = 0; index < oldEntries.Count; index++)
            {
                if (!oldEntries[index].AsSpan().SequenceEqual(newEntries[index].AsSpan()))
                {
                    gone.Add(oldEntries[index]);
                    come.Add(newEntries[index]);
                }
            }

            Dictionary<string, Entry> changed = ListFile.ReadPage(Join(come));
            var itemsGone = new HashSet<string>(ListFile.ReadPage(Join(gone)).Keys);
            return itemsGone.SetEquals(changed.Keys) ? changed : null;
        }

        /// <summary>Returns the text of each entry with its name, or null if the page has another layout.</summary>
        private static List<ArraySegment<byte>>? Split(byte[] page)
        {
            if (!page.AsSpan().StartsWith(PageStart) || !page.AsSpan().EndsWith(PageEnd))
            {
                return null;
            }

            var entries = new List<ArraySegment<byte>>();
            int limit = page.Length - PageEnd.Length;
            for (int start = PageStart.Length; start <= limit;)
            {
                int end = FindEndOfEntry(page, start, limit);
                if (end < 0)
                {
                    return null;
                }

                entries.Add(new ArraySegment<byte>(page, start, end - start));
                start = end + 1;
            }

            return entries;
        }

        /// <summary>Returns where the comma after an entry is, or the limit for the last one. Returns -1 if its braces do not pair up.</summary>
        private static int FindEndOfEntry(byte[] page, int start, int limit)
        {
            int depth = 0;
            for (int index = start; index < limit; index++)
            {
                switch ((char)page[index])
                {
                    case '"':
                        index = FindClosingQuote(page, index + 1, limit);
                        if (index >= limit)
                        {
                            return -1;
                        }

                        break;
                    case '{':
                        depth++;
                        break;
                    case '}' when depth == 0:
                        return -1;
                    case '}':
                        depth--;
                        break;
                    case ',' when depth == 0:
                        return index;
                }
            }

            return depth == 0 ? limit : -1;
        }

        private static int FindClosingQuote(byte[] page, int start, int limit)
        {
            int index = start;
            while (index < limit && page[index] != '"')
            {
                index += page[index] == '\\' ? 2 : 1;
            }

            return index;
        }

        private static byte[] Join(List<ArraySegment<byte>> entries)
        {
            using var page = new MemoryStream();
            page.Write(PageStart, 0, PageStart.Length);
            for (int index = 0; index < entries.Count; index++)
            {
                if (index > 0)
                {
                    page.WriteByte((byte)',');
                }

                page.Write(entries[index].Array!, entries[index].Offset, entries[index].Count);
            }

            page.Write(PageEnd, 0, PageEnd.Length);
            return page.ToArray();
        }
    }
}
