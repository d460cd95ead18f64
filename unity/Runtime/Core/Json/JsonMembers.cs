using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>The members of a JSON object that is being built.</summary>
    internal sealed class JsonMembers : Dictionary<string, JsonValue>
    {
        public void Add(string key, string? text) => Add(key, JsonValue.Of(text));

        public void Add(string key, long number) => Add(key, JsonValue.Of(number));

        public void Add(string key, bool flag) => Add(key, JsonValue.Of(flag));

        public void Add(string key, IEnumerable<string> texts) => Add(key, JsonValue.Of(texts));

        public void Add(string key, IEnumerable<JsonValue> elements) => Add(key, JsonValue.Of(elements.ToList()));

        public void Add(string key, JsonMembers members) => Add(key, JsonValue.Of(members));

        public JsonValue ToJson() => JsonValue.Of(this);

        public byte[] ToBytes() => Encoding.ASCII.GetBytes(ToJson().ToString());
    }
}
