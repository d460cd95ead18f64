namespace Packhouse.Play
{
    /// <summary>The value of one input or output of a mechanism or a node. A level or a pulse is 0 or 1.</summary>
    internal sealed class Signal
    {
        public long Value;

        /// <summary>Whether anything has ever set this input of a mechanism.</summary>
        public bool IsDriven;

        public bool IsOn
        {
            get => Value != 0;
            set => Value = value ? 1 : 0;
        }

        public void Drive(long value)
        {
            Value = value;
            IsDriven = true;
        }

        public void Sync(StateCodec codec) => codec.Sync(ref Value, int.MinValue, int.MaxValue);
    }
}
