namespace Packhouse
{
    /// <summary>The place of a head among those of its channel: by root number, and then by <c>seq</c>.</summary>
    internal readonly struct HeadOrder
    {
        public HeadOrder(long root, long seq)
        {
            Root = root;
            Seq = seq;
        }

        public long Root { get; }

        public long Seq { get; }

        public bool IsBefore(HeadOrder other) => Root < other.Root || (Root == other.Root && Seq < other.Seq);
    }
}
