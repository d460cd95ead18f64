namespace Packhouse.Play
{
    /// <summary>One end of a wire: the id of a block or node, and the name of one of its ports.</summary>
    internal sealed record Endpoint(string Owner, string Port)
    {
        /// <summary>Reads <c>owner.port</c>.</summary>
        public static Endpoint Parse(string text)
        {
            string[] parts = text.Split('.', 2);
            return parts.Length == 2 ? new Endpoint(parts[0], parts[1]) : throw Malformed.Because($"\"{text}\" names no port");
        }

        public override string ToString() => $"{Owner}.{Port}";
    }

    /// <summary>A connection from an output port to an input port.</summary>
    internal sealed record Wire(Endpoint Source, Endpoint Target)
    {
        public static Wire Read(JsonValue ends)
        {
            Malformed.Unless(ends.AsList().Count == 2, "a wire needs two ends");
            return new Wire(Endpoint.Parse(ends.AsList()[0].AsText()), Endpoint.Parse(ends.AsList()[1].AsText()));
        }
    }
}
