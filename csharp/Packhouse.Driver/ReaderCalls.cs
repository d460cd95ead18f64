using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Driver
{
    /// <summary>Calls the core's JSON reader, and its readers of the protocol's files.</summary>
    internal static class ReaderCalls
    {
        private static readonly Dictionary<string, Func<byte[], object>> Readers = new()
        {
            ["signed"] = bytes => new SignedFile(bytes, "the file"),
            ["root"] = bytes => new Root(Fields.ParseFormat1(bytes, "the root")),
            ["head"] = bytes => new Head(Fields.ParseFormat1(bytes, "the head")),
            ["envelope"] = bytes => new Envelope(Fields.ParseFormat1(bytes, "the envelope")),
            ["kills"] = ListFile.ReadKillList,
            ["content"] = ListFile.ReadContentList,
            ["page"] = ListFile.ReadPage,
            ["pack"] = bytes => new PackFile(bytes),
        };

        /// <summary>Parses JSON. Returns it as the core writes it, with the kind of each value in order.</summary>
        public static JsonValue Parse(JsonValue request)
        {
            var value = JsonValue.Parse(Convert.FromBase64String(request["data"].AsText()));
            var kinds = new List<string>();
            AddKinds(value, kinds);
            return new JsonMembers { { "text", value.ToString() }, { "kinds", kinds } }.ToJson();
        }

        /// <summary>Returns the names of the readers that take a file. No signature is checked.</summary>
        public static JsonValue Read(JsonValue request)
        {
            byte[] bytes = Convert.FromBase64String(request["data"].AsText());
            return JsonValue.Of(Readers.Keys.Where(name => Takes(Readers[name], bytes)));
        }

        /// <summary>Reads a patch, and builds each of <c>results</c> from one base. Returns their real hashes, or why there is none.</summary>
        public static JsonValue BuildFromPatch(JsonValue request)
        {
            var patch = new Patch(Convert.FromBase64String(request["data"].AsText()));
            byte[] baseFile = Convert.FromBase64String(request["base"].AsText());
            string baseHash = Hashes.Of(baseFile);
            var outcomes = new List<string>();
            foreach (JsonValue result in request["results"].AsList())
            {
                try
                {
                    byte[]? built = patch.Build(result.AsText(), hash => hash == baseHash ? baseFile : null);
                    outcomes.Add(built is null ? "none" : Hashes.Of(built));
                }
                catch (InvalidContentException)
                {
                    outcomes.Add("refused");
                }
            }

            return JsonValue.Of(outcomes);
        }

        private static bool Takes(Func<byte[], object> read, byte[] bytes)
        {
            try
            {
                read(bytes);
                return true;
            }
            catch (InvalidContentException)
            {
                return false;
            }
        }

        private static void AddKinds(JsonValue value, List<string> kinds)
        {
            kinds.Add(value.Kind.ToString());
            IEnumerable<JsonValue> children = value.Kind switch
            {
                JsonKind.List => value.AsList(),
                JsonKind.Map => value.AsMap().Values,
                _ => Array.Empty<JsonValue>(),
            };
            foreach (JsonValue child in children)
            {
                AddKinds(child, kinds);
            }
        }
    }
}
