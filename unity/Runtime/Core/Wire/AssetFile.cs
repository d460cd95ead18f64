namespace Packhouse
{
    /// <summary>Names one platform's file of an asset.</summary>
    internal sealed class AssetFile
    {
        public AssetFile(Fields fields)
        {
            Json = fields.Json;
            Hash = fields.Text("hash", TextRule.Hash);
            Size = fields.Integer("size");
            MediaType = fields.Text("type", TextRule.Any);
        }

        public JsonValue Json { get; }

        public string Hash { get; }

        public long Size { get; }

        public string MediaType { get; }
    }
}
