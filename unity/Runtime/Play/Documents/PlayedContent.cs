using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>A pack as one phone plays it once: with its draws made, its gore level chosen and its budget applied.</summary>
    internal sealed class PlayedContent
    {
        private readonly List<Formula> _formulas = new();
        private readonly FormulaClock _clock = new();
        private readonly Dictionary<string, InputReader> _waveforms = new();
        private readonly ILookup<string, BoundBehaviour> _behaviours;

        public PlayedContent(Content content, PlayOptions options)
        {
            if (options.Tier is < Tier.Low or > Tier.High || options.Gore is < GoreLevel.Low or > GoreLevel.Extreme)
            {
                throw new ArgumentOutOfRangeException(nameof(options), "Expected a tier and a gore level that their enums name.");
            }

            Content = content;
            Seed = options.Seed;
            Tier = options.Tier;
            Gore = options.Gore;
            Language = options.Language;
            HasFormulasOn = options.Formulas;
            var variance = new Variance(content, Seed);
            AllBlocks = Array.ConvertAll(content.Blocks, block => Resolve(block, variance));
            Visibility.Apply(content, AllBlocks, options);
            Blocks = AllBlocks.Where(block => block.IsShown).ToArray();
            _behaviours = Blocks.SelectMany(block => block.Behaviours).ToLookup(behaviour => behaviour.Name);

            foreach ((Block block, Value slots) in content.SharedSlots("curve"))
            {
                _waveforms[block.Id] = Waveforms.Curve(slots);
            }

            foreach ((Block block, Value slots) in content.SharedSlots("noise"))
            {
                _waveforms[block.Id] = Waveforms.Noise(slots, StreamOf(block.Id));
            }
        }

        public Content Content { get; }

        public long Seed { get; }

        public Tier Tier { get; }

        public GoreLevel Gore { get; }

        public string? Language { get; }

        public bool HasFormulasOn { get; }

        /// <summary>Every block, in the document's order. Each one's <see cref="Block.Absence"/> says whether it is left out.</summary>
        public Block[] AllBlocks { get; }

        /// <summary>The blocks that are shown.</summary>
        public Block[] Blocks { get; }

        /// <summary>Returns each use of a behaviour by a block that is shown, in the document's order.</summary>
        public IEnumerable<BoundBehaviour> Having(string behaviour) => _behaviours[behaviour];

        /// <summary>Returns the name of a block's or node's own random stream.</summary>
        public StreamName StreamOf(string id) => StreamName.Of(Seed).Then(Content.Item).Then(id);

        /// <summary>Gives every formula its inputs, unless formulas are off. The tier, curves and random streams are given here.</summary>
        /// <param name="findReader">Returns how to read an input, or null. A formula with such an input is worth its <c>else</c>.</param>
        public void Connect(Func<FormulaInput, InputReader?> findReader)
        {
            if (!HasFormulasOn)
            {
                return;
            }

            foreach (Formula formula in _formulas)
            {
                formula.Connect(input => FindSharedReader(input, findReader) ?? findReader(input));
            }
        }

        /// <summary>Makes each formula's <see cref="Value.Number"/> what it is worth at a tick.</summary>
        public void Refresh(long tick) => _clock.Tick = tick;

        private InputReader? FindSharedReader(FormulaInput input, Func<FormulaInput, InputReader?> findReader)
        {
            if (input.Key == "tier")
            {
                return _ => (long)Tier;
            }

            if (input.Unit != "plain" || input.Ids.Length != 1 || !_waveforms.TryGetValue(input.Ids[0], out InputReader? waveform))
            {
                return null;
            }

            InputReader? time = findReader(FormulaInput.Time);
            return time is null ? null : tick => waveform(time(tick));
        }

        private Block Resolve(Block block, Variance variance)
        {
            var parameters = new Dictionary<string, Value>();
            foreach (ParamSpec param in block.Spec.Params.All)
            {
                parameters[param.Name] = block[param.Name].Resolve(
                    Gore, leaf => leaf.Formula is null ? variance.Apply(block, param, leaf) : OwnCopy(leaf.Formula));
            }

            return block.With(Value.Of(parameters));
        }

        private Value OwnCopy(Formula formula)
        {
            Formula copy = formula.Copy();
            copy.Clock = _clock;
            _formulas.Add(copy);
            return Value.Of(copy);
        }
    }
}
