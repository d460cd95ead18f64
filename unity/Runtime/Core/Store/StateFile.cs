using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>Reads and writes the state file: a line with a checksum, and then JSON.</summary>
    /// <remarks>The Python client writes the same file, which is how <c>studio phone fill</c> can make a shipped store.</remarks>
    internal static class StateFile
    {
        public const string Name = "state";

        /// <summary>This copy means that one damaged file does not make the phone forget its kills.</summary>
        public const string SpareName = "state.spare";

        private const string Label = "packhouse-store-1 ";

        // The state holds parts of the CDN's files, a few levels further down than they were.
        private const int MaxDepth = JsonReader.MaxDepth + 8;

        private static readonly int FirstLineLength = Label.Length + 64 + 1;

        /// <summary>Returns the state in a store's state file or else its spare, or null if both are absent or damaged.</summary>
        public static State? Read(Func<string, Stream?> open) => Parse(Disk.TryRead(open, Name)) ?? Parse(Disk.TryRead(open, SpareName));

        /// <summary>Returns the first line of a state file, which changes whenever the state does.</summary>
        public static string ReadFirstLine(Stream file)
        {
            byte[] line = new byte[FirstLineLength];
            int length = 0;
            int count;
            while (length < line.Length && (count = file.Read(line, length, line.Length - length)) > 0)
            {
                length += count;
            }

            return FirstLineOf(line);
        }

        public static string FirstLineOf(byte[] bytes) => Encoding.ASCII.GetString(bytes, 0, FirstLineLength);

        public static byte[] Write(State state)
        {
            var kills = new JsonMembers
            {
                { "packs", state.Kills.Packs.OrderBy(pack => pack, StringComparer.Ordinal) },
                { "root", state.Kills.Root },
                { "applied", state.Kills.Applied },
            };
            var trust = new JsonMembers
            {
                { "roots", state.Roots.Select(root => root.Json) },
                { "heads", JsonValue.Of(state.Heads, head => head.Json) },
                { "kills", kills },
            };
            byte[] body = new JsonMembers
            {
                { "trust", trust },
                { "adopted", state.Adopted is null ? JsonValue.Null : WriteList(state.Adopted) },
                { "registered", JsonValue.Of(state.Registered, WriteRegistration) },
                { "loads", JsonValue.Of(state.Loads, WriteLoad) },
                { "leases", JsonValue.Of(state.Leases, WriteLease) },
            }.ToBytes();
            return Encoding.ASCII.GetBytes($"{Label}{Hashes.Of(body)}\n").Concat(body).ToArray();
        }

        private static State? Parse(byte[]? bytes)
        {
            if (bytes is null || bytes.Length < FirstLineLength || FirstLineOf(bytes) != $"{Label}{Hashes.Of(bytes, FirstLineLength)}\n")
            {
                return null;
            }

            try
            {
                return ReadState(new Fields(JsonReader.Read(bytes, FirstLineLength, MaxDepth), "the state"));
            }
            catch (InvalidContentException)
            {
                return null;
            }
        }

        private static State ReadState(Fields fields)
        {
            Fields trust = fields.Child("trust");
            List<Root> roots = trust.Children("roots", root => new Root(root));
            if (roots.Count == 0)
            {
                throw trust.Malformed("roots", "at least one");
            }

            return new State(roots)
            {
                Heads = trust.Map("heads", TextRule.Any, (heads, channel) => new Head(heads.Child(channel))),
                Kills = ReadKills(trust.Child("kills")),
                Adopted = fields.Has("adopted") ? ReadList(fields.Child("adopted")) : null,
                Registered = fields.Map("registered", TextRule.Hash, (all, pack) => ReadRegistration(all.Child(pack))),
                Loads = fields.Map("loads", TextRule.Hash, (all, envelope) => ReadLoad(all.Child(envelope))),
                Leases = fields.Map("leases", TextRule.Any, (all, id) => ReadLease(all.Child(id))),
            };
        }

        private static Kills ReadKills(Fields fields) => new(
            new HashSet<string>(fields.Texts("packs", TextRule.Hash)),
            fields.Integer("root"),
            fields.Text("applied", TextRule.Any));

        private static AdoptedList ReadList(Fields fields)
        {
            IReadOnlyList<JsonValue> order = fields.Json["order"].AsList();
            if (order.Count != 2)
            {
                throw fields.Malformed("order", "a root number and a seq");
            }

            return new AdoptedList(
                fields.Text("channel", TextRule.Channel),
                new HeadOrder(order[0].AsInteger(), order[1].AsInteger()),
                fields.Text("hash", TextRule.Hash),
                fields.Children("pages", page => new ListFile(page)),
                fields.Map("excerpt", TextRule.Any, Entry.Read));
        }

        private static JsonValue WriteList(AdoptedList list) => new JsonMembers
        {
            { "channel", list.Channel },
            { "order", new[] { JsonValue.Of(list.Order.Root), JsonValue.Of(list.Order.Seq) } },
            { "hash", list.Hash },
            { "pages", list.Pages.Select(page => page.ToJson()) },
            { "excerpt", JsonValue.Of(list.Excerpt, entry => entry.Json) },
        }.ToJson();

        private static Registration ReadRegistration(Fields fields)
        {
            List<string> closure = fields.Texts("closure", TextRule.Hash);
            if (closure.Count == 0)
            {
                throw fields.Malformed("closure", "at least one pack");
            }

            return new Registration(
                fields.Text("item", TextRule.Any),
                closure,
                fields.Texts("assets", TextRule.Hash),
                fields.Text("envelope", TextRule.Hash),
                fields.Text("channel", TextRule.Channel),
                fields.Text("basis", TextRule.Any),
                fields.Integer("used"));
        }

        private static JsonValue WriteRegistration(Registration registration) => new JsonMembers
        {
            { "item", registration.Item },
            { "closure", registration.Closure },
            { "assets", registration.Assets },
            { "envelope", registration.Envelope },
            { "channel", registration.Channel },
            { "basis", registration.Basis },
            { "used", registration.Used },
        }.ToJson();

        private static LoadRecord ReadLoad(Fields fields) => new(
            fields.Text("item", TextRule.Any),
            fields.Text("pack", TextRule.Hash),
            fields.Integer("api"),
            fields.Text("report_id", TextRule.Any),
            fields.Integer("unconfirmed"),
            fields.OptionalText("outcome", TextRule.Any),
            fields.OptionalText("reported", TextRule.Any));

        private static JsonValue WriteLoad(LoadRecord load) => new JsonMembers
        {
            { "item", load.Item },
            { "pack", load.Pack },
            { "api", load.Api },
            { "report_id", load.ReportId },
            { "unconfirmed", load.Unconfirmed },
            { "outcome", load.Outcome },
            { "reported", load.Reported },
        }.ToJson();

        private static Lease ReadLease(Fields fields) =>
            new(fields.Text("process", TextRule.HeadName), fields.Texts("packs", TextRule.Hash));

        private static JsonValue WriteLease(Lease lease) =>
            new JsonMembers { { "process", lease.Process }, { "packs", lease.Packs } }.ToJson();
    }
}
