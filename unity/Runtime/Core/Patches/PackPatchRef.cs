namespace Packhouse
{
    /// <summary>Names a patch to a pack and its own assets.</summary>
    internal sealed class PackPatchRef : PatchRef
    {
        public PackPatchRef(Fields fields)
            : base(fields)
        {
            Base = fields.Text("base", TextRule.Hash);
            Platform = fields.Text("platform", TextRule.Any);
            Bytes = fields.Integer("bytes");
        }

        /// <summary>The hash of the pack that it starts from.</summary>
        public string Base { get; }

        /// <summary>A key of the pack's <c>bytes</c>.</summary>
        public string Platform { get; }

        /// <summary>What a phone that has the base downloads: the patch, and the new files that it does not build.</summary>
        public long Bytes { get; }
    }
}
