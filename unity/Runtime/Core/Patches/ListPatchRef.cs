namespace Packhouse
{
    /// <summary>Names a patch to a head's content list or kill list.</summary>
    internal sealed class ListPatchRef : PatchRef
    {
        public ListPatchRef(Fields fields)
            : base(fields)
        {
            Since = fields.Integer("since");
        }

        /// <summary>The oldest version of the list that it starts from. It serves each later one too.</summary>
        public long Since { get; }
    }
}
