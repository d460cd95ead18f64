using System.Collections.Generic;
using Packhouse.Play;

namespace Packhouse.Cli
{
    /// <summary>The parameters of every block that a phone shows, as words: the hash of all that holds still, then each formula.</summary>
    internal sealed class Look
    {
        private readonly List<Value> _formulas = new();
        private readonly StateWriter _still = new();
        private readonly uint _stillHash;

        public Look(PlayedContent played)
        {
            foreach (Block block in played.Blocks)
            {
                _still.Write(block.Index);
                AddFields(block.Spec.Params, block.Parameters);
            }

            _stillHash = _still.Hash;
        }

        public void Write(StateWriter words)
        {
            words.Write(_stillHash);
            foreach (Value formula in _formulas)
            {
                words.Write(formula.Number);
            }
        }

        private void AddFields(FieldsSpec spec, Value record)
        {
            foreach (ParamSpec field in spec.All)
            {
                Add(field, record[field.Name]);
            }
        }

        /// <summary>Adds a value, depth first. A list begins with its length.</summary>
        private void Add(ParamSpec spec, Value value)
        {
            switch (value.Kind)
            {
                case ValueKind.None:
                    _still.Write(StateWriter.NoValue);
                    break;
                case ValueKind.Number when value.Formula is not null:
                    _formulas.Add(value);
                    break;
                case ValueKind.Number:
                    _still.Write(value.Number);
                    break;
                case ValueKind.Flag:
                    _still.Write(value.Flag);
                    break;
                case ValueKind.Text when spec.Type == "colour":
                    _still.WriteColour(value.Colour);
                    break;
                case ValueKind.Text:
                    _still.WriteText(value.Text);
                    break;
                case ValueKind.List:
                    _still.Write(value.Count);
                    foreach (Value item in value.Items)
                    {
                        Add(spec.Type == "list" ? spec.Item! : spec, item);
                    }

                    break;
                default:
                    AddFields(spec.Variants?[value[spec.Tag].Text] ?? spec.Fields, value);
                    break;
            }
        }
    }
}
