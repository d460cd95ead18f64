using System;
using System.Collections.Generic;

namespace Packhouse
{
    /// <summary>Reads the fields of a JSON object by their schema, and ignores all others.</summary>
    /// <remarks>Each method throws <see cref="InvalidContentException"/> for a field that is absent or breaks its rule.</remarks>
    internal readonly struct Fields
    {
        private readonly string _file;

        /// <param name="json">The object.</param>
        /// <param name="file">What an error calls the file that holds it, such as "the head".</param>
        public Fields(JsonValue json, string file)
        {
            if (json.Kind != JsonKind.Map)
            {
                throw new InvalidContentException($"{file} is malformed: expected a JSON object");
            }

            Json = json;
            _file = file;
        }

        public JsonValue Json { get; }

        /// <summary>Parses a JSON object.</summary>
        public static Fields Parse(byte[] bytes, string file)
        {
            JsonValue json;
            try
            {
                json = JsonValue.Parse(bytes);
            }
            catch (InvalidContentException error)
            {
                throw new InvalidContentException($"{file} is {error.Message}");
            }

            return new Fields(json, file);
        }

        /// <summary>Parses a JSON object whose <c>format</c> must be 1.</summary>
        public static Fields ParseFormat1(byte[] bytes, string file)
        {
            Fields fields = Parse(bytes, file);
            long format = fields.Integer("format");
            if (format != 1)
            {
                throw new InvalidContentException($"{file} has format {format}, and this client reads only format 1");
            }

            return fields;
        }

        /// <summary>Returns whether the field is there, and is not null.</summary>
        public bool Has(string key) => Json.Find(key) is { Kind: not JsonKind.Null };

        public bool Flag(string key) => Get(key, JsonKind.Flag, "true or false").AsFlag();

        public long Integer(string key, long min = 0, long max = JsonValue.MaxInteger)
        {
            long number = Get(key, JsonKind.WholeNumber, "an integer").AsInteger();
            if (number < min || number > max)
            {
                throw Malformed(key, $"an integer from {min} to {max}");
            }

            return number;
        }

        public string Text(string key, TextRule rule) => CheckText(key, Get(key, JsonKind.Text, rule.Description), rule);

        public string? OptionalText(string key, TextRule rule) => Has(key) ? Text(key, rule) : null;

        public List<string> Texts(string key, TextRule rule)
        {
            var texts = new List<string>();
            foreach (JsonValue element in Get(key, JsonKind.List, "an array").AsList())
            {
                texts.Add(CheckText(key, element, rule));
            }

            return texts;
        }

        public Fields Child(string key) => new(Get(key, JsonKind.Map, "an object"), _file);

        /// <summary>Reads each object of an array.</summary>
        public List<T> Children<T>(string key, Func<Fields, T> read)
        {
            var children = new List<T>();
            foreach (JsonValue element in Get(key, JsonKind.List, "an array").AsList())
            {
                children.Add(read(new Fields(element, _file)));
            }

            return children;
        }

        /// <summary>Reads an object whose keys are names. <paramref name="read"/> gets that object and one of its keys.</summary>
        public Dictionary<string, T> Map<T>(string key, TextRule keyRule, Func<Fields, string, T> read)
        {
            Fields map = Child(key);
            var values = new Dictionary<string, T>();
            foreach (string name in map.Json.AsMap().Keys)
            {
                if (!keyRule.Allows(name))
                {
                    throw Malformed(key, $"an object whose keys are {keyRule.Description}");
                }

                values.Add(name, read(map, name));
            }

            return values;
        }

        public InvalidContentException Malformed(string key, string expected) => new($"{_file} is malformed: {key} must be {expected}");

        private string CheckText(string key, JsonValue value, TextRule rule)
        {
            if (value.Kind != JsonKind.Text || !rule.Allows(value.AsText()))
            {
                throw Malformed(key, rule.Description);
            }

            return value.AsText();
        }

        private JsonValue Get(string key, JsonKind kind, string expected)
        {
            JsonValue? value = Json.Find(key);
            if (value is null || value.Kind != kind)
            {
                throw Malformed(key, expected);
            }

            return value;
        }
    }
}
