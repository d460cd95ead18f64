using System.Globalization;

namespace Packhouse.Play
{
    /// <summary>The hash of a whole run, which <c>studio play</c> prints: FNV-1a, with each tick's hash in the place of a byte.</summary>
    internal sealed class RunHash
    {
        private ulong _value = Fnv.Offset;

        public void Add(uint hashOfTick) => _value = Fnv.Add(_value, hashOfTick);

        public override string ToString() => _value.ToString("x16", CultureInfo.InvariantCulture);
    }
}
