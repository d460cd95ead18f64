using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Packhouse
{
    /// <summary>Writes compact JSON in ASCII. Nothing that it writes is ever signed or believed.</summary>
    internal static class JsonWriter
    {
        public static string Write(JsonValue value)
        {
            var output = new StringBuilder();
            WriteValue(output, value);
            return output.ToString();
        }

        private static void WriteValue(StringBuilder output, JsonValue value)
        {
            switch (value.Kind)
            {
                case JsonKind.Flag:
                    output.Append(value.AsFlag() ? "true" : "false");
                    break;
                case JsonKind.WholeNumber:
                    output.Append(value.AsInteger().ToString(CultureInfo.InvariantCulture));
                    break;
                case JsonKind.OtherNumber:
                    output.Append(value.AsNumberText());
                    break;
                case JsonKind.Text:
                    WriteString(output, value.AsText());
                    break;
                case JsonKind.List:
                    WriteArray(output, value.AsList());
                    break;
                case JsonKind.Map:
                    WriteObject(output, value.AsMap());
                    break;
                default:
                    output.Append("null");
                    break;
            }
        }

        private static void WriteArray(StringBuilder output, IReadOnlyList<JsonValue> elements)
        {
            output.Append('[');
            string separator = "";
            foreach (JsonValue element in elements)
            {
                output.Append(separator);
                WriteValue(output, element);
                separator = ",";
            }

            output.Append(']');
        }

        private static void WriteObject(StringBuilder output, IReadOnlyDictionary<string, JsonValue> members)
        {
            output.Append('{');
            string separator = "";
            foreach ((string key, JsonValue member) in members)
            {
                output.Append(separator);
                WriteString(output, key);
                output.Append(':');
                WriteValue(output, member);
                separator = ",";
            }

            output.Append('}');
        }

        private static void WriteString(StringBuilder output, string text)
        {
            output.Append('"');
            foreach (char character in text)
            {
                if (character is '"' or '\\')
                {
                    output.Append('\\').Append(character);
                }
                else if (character is < ' ' or > '~')
                {
                    output.Append("\\u").Append(((int)character).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    output.Append(character);
                }
            }

            output.Append('"');
        }
    }
}
