using System.Collections.Generic;

namespace Packhouse.Play
{
    /// <summary>The seeded factors by which <c>variance</c> blocks scale <c>look</c> parameters of other blocks.</summary>
    internal sealed class Variance
    {
        // In 1/10000.
        private readonly Dictionary<(string Block, string Parameter), long> _factors = new();

        public Variance(Content content, long seed)
        {
            foreach ((Block block, Value slots) in content.SharedSlots("variance"))
            {
                long by = slots["by"].Number;
                foreach (Value target in slots["blocks"].Items)
                {
                    RandomStream stream = StreamName.Of(seed).Then(content.Item).Then(block.Id).Then(target.Text).Open();
                    _factors[(target.Text, slots["parameter"].Text)] = Units.PlainOne + stream.Between(-by, by);
                }
            }
        }

        /// <summary>Returns a parameter's number or colour as it is varied. Any other value is returned as it is.</summary>
        public Value Apply(Block block, ParamSpec param, Value value)
        {
            if (!param.IsLook(block.Spec.IsLook) || value.IsNone || !_factors.TryGetValue((block.Id, param.Name), out long factor))
            {
                return value;
            }

            return param.Type switch
            {
                "colour" => Value.Of(value.Colour.Brightened(factor).ToString()),
                "quantity" or "integer" => Value.Of(Fixed.Clamp(Fixed.ToNearest(value.Number * factor, Units.PlainOne), param.Min, param.Max)),
                _ => value,
            };
        }
    }
}
