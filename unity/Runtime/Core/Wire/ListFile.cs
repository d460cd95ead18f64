using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse
{
    /// <summary>Names a content list, a page or a kill list by its hash, and reads each of the three.</summary>
    internal sealed class ListFile
    {
        private const long MaxBytes = 16 * 1024 * 1024;
        private const long MaxBytesOfAllPages = 64 * 1024 * 1024;
        private const int MaxItemsOnPage = 128;

        public ListFile(Fields fields)
        {
            Hash = fields.Text("hash", TextRule.Hash);
            Size = fields.Integer("size", max: MaxBytes);
        }

        public string Hash { get; }

        public long Size { get; }

        /// <summary>The version of a head's list, which serves only to choose a patch. A page has none.</summary>
        public long Version { get; init; }

        /// <summary>The patches that a head names for its list.</summary>
        public IReadOnlyList<ListPatchRef> Patches { get; init; } = Array.Empty<ListPatchRef>();

        public string Path => CdnPaths.List(Hash);

        /// <summary>Returns the hashes of the killed packs.</summary>
        public static List<string> ReadKillList(byte[] bytes) => Fields.ParseFormat1(bytes, "the kill list").Texts("killed", TextRule.Hash);

        /// <summary>Returns the pages of a content list.</summary>
        public static List<ListFile> ReadContentList(byte[] bytes)
        {
            var fields = Fields.ParseFormat1(bytes, "the content list");
            List<ListFile> pages = fields.Children("pages", page => new ListFile(page));
            if (pages.Sum(page => page.Size) > MaxBytesOfAllPages)
            {
                throw new InvalidContentException("the content list's pages total more than 64 MiB");
            }

            return pages;
        }

        /// <summary>Returns the entries of a page, by item.</summary>
        public static Dictionary<string, Entry> ReadPage(byte[] bytes)
        {
            var fields = Fields.ParseFormat1(bytes, "a page of the content list");
            Dictionary<string, Entry> entries = fields.Map("items", TextRule.Item, Entry.Read);
            if (entries.Count > MaxItemsOnPage)
            {
                throw fields.Malformed("items", $"at most {MaxItemsOnPage}");
            }

            return entries;
        }

        /// <summary>Returns the file that the registry writes for these kills, as the base of a patch.</summary>
        public static byte[] WriteKillList(IEnumerable<string> packs) =>
            new JsonMembers { { "format", 1 }, { "killed", packs.OrderBy(pack => pack, StringComparer.Ordinal) } }.ToBytes();

        /// <summary>Returns the file that the registry writes for these pages, as the base of a patch.</summary>
        public static byte[] WriteContentList(IEnumerable<ListFile> pages) =>
            new JsonMembers { { "format", 1 }, { "pages", pages.Select(page => page.ToJson()) } }.ToBytes();

        public JsonValue ToJson() => new JsonMembers { { "hash", Hash }, { "size", Size } }.ToJson();
    }
}
