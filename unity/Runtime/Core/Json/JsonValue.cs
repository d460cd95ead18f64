using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>An immutable JSON value, such as a pack's document. Threads may share it.</summary>
    /// <remarks>Reading a value as the wrong kind throws <see cref="InvalidContentException"/>.</remarks>
    public sealed class JsonValue
    {
        internal const long MaxInteger = (1L << 53) - 1;

        internal static readonly JsonValue Null = new(JsonKind.Null, null);
        private static readonly JsonValue True = new(JsonKind.Flag, null, 1);
        private static readonly JsonValue False = new(JsonKind.Flag, null, 0);

        private readonly object? _content;
        private readonly long _number;

        private JsonValue(JsonKind kind, object? content, long number = 0)
        {
            Kind = kind;
            _content = content;
            _number = number;
        }

        /// <summary>The kind of this value.</summary>
        public JsonKind Kind { get; }

        /// <summary>The member of an object that has this key.</summary>
        /// <exception cref="InvalidContentException">This is no object, or it lacks the key.</exception>
        public JsonValue this[string key] => Find(key) ?? throw new InvalidContentException($"`{key}` is missing");

        /// <summary>Parses UTF-8 JSON strictly: no comments, duplicate keys, or nesting deeper than 256.</summary>
        /// <exception cref="InvalidContentException">The bytes are not such JSON.</exception>
        public static JsonValue Parse(byte[] utf8) => JsonReader.Read(utf8);

        /// <inheritdoc cref="Parse(byte[])"/>
        public static JsonValue Parse(string text) => Parse(Encoding.UTF8.GetBytes(text));

        /// <summary>Returns the member of an object that has this key, or null if it has none.</summary>
        public JsonValue? Find(string key)
        {
            AsMap().TryGetValue(key, out JsonValue? member);
            return member;
        }

        /// <summary>Returns the value of <c>true</c> or <c>false</c>.</summary>
        public bool AsFlag() => Expect(JsonKind.Flag)._number != 0;

        /// <summary>Returns the value of a whole number.</summary>
        public long AsInteger() => Expect(JsonKind.WholeNumber)._number;

        /// <summary>Returns the value of a string.</summary>
        public string AsText() => (string)Expect(JsonKind.Text)._content!;

        /// <summary>Returns the elements of an array.</summary>
        public IReadOnlyList<JsonValue> AsList() => (List<JsonValue>)Expect(JsonKind.List)._content!;

        /// <summary>Returns the members of an object.</summary>
        public IReadOnlyDictionary<string, JsonValue> AsMap() => (JsonMembers)Expect(JsonKind.Map)._content!;

        /// <summary>Returns this value as compact JSON, in ASCII.</summary>
        public override string ToString() => JsonWriter.Write(this);

        internal string AsNumberText() => (string)Expect(JsonKind.OtherNumber)._content!;

        internal static JsonValue Of(bool flag) => flag ? True : False;

        internal static JsonValue Of(long number) => new(JsonKind.WholeNumber, null, number);

        internal static JsonValue Of(string? text) => text is null ? Null : new JsonValue(JsonKind.Text, text);

        internal static JsonValue Of(JsonMembers members) => new(JsonKind.Map, members);

        internal static JsonValue Of(List<JsonValue> elements) => new(JsonKind.List, elements);

        internal static JsonValue Of(IEnumerable<string> texts) => Of(texts.Select(text => Of(text)).ToList());

        internal static JsonValue Of<T>(IEnumerable<KeyValuePair<string, T>> values, Func<T, JsonValue> convert)
        {
            var members = new JsonMembers();
            foreach ((string key, T value) in values)
            {
                members.Add(key, convert(value));
            }

            return Of(members);
        }

        internal static JsonValue OfNumberText(string text) => new(JsonKind.OtherNumber, text);

        private JsonValue Expect(JsonKind kind)
        {
            if (Kind != kind)
            {
                throw new InvalidContentException($"expected a JSON value of the kind {kind}, and found {Kind}");
            }

            return this;
        }
    }
}
