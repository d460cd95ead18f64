namespace Packhouse
{
    /// <summary>Names a channel's current content list and kill list.</summary>
    internal sealed class Head
    {
        public const string PayloadType = "application/vnd.packhouse.head+json";

        public Head(Fields fields)
        {
            Json = fields.Json;
            Channel = fields.Text("channel", TextRule.Channel);
            Order = new HeadOrder(fields.Integer("root", min: 1), fields.Integer("seq"));
            Expires = fields.Integer("expires");
            Formulas = fields.Flag("formulas");
            Content = ReadList(fields.Child("content"));
            Kills = ReadList(fields.Child("kills"));
            fields.Integer("issued");
        }

        public JsonValue Json { get; }

        public string Channel { get; }

        public HeadOrder Order { get; }

        public long Expires { get; }

        public bool Formulas { get; }

        public ListFile Content { get; }

        public ListFile Kills { get; }

        private static ListFile ReadList(Fields fields)
        {
            return new ListFile(fields)
            {
                Version = fields.Integer("version"),
                Patches = PatchRef.ReadAll(fields, patch => new ListPatchRef(patch)),
            };
        }
    }
}
