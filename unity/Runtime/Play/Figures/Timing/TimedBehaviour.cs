namespace Packhouse.Play.Figures
{
    /// <summary>One behaviour of one block, with when it acts and where it acts.</summary>
    internal sealed class TimedBehaviour
    {
        public TimedBehaviour(Block block, Value slots, Window window, Value anchor)
        {
            Block = block;
            Slots = slots;
            Window = window;
            Anchor = anchor;
        }

        public Block Block { get; }

        public Value Slots { get; }

        public Window Window { get; }

        /// <summary>The slots of the block's <c>anchor</c> behaviour.</summary>
        public Value Anchor { get; }

        public string Id => Block.Id;

        public Value this[string slot] => Slots[slot];
    }
}
