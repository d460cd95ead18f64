using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>Gives one input of a formula at a tick, in stored units.</summary>
    internal delegate long InputReader(long tick);

    /// <summary>The tick at which the game reads the formulas of one playing of a pack. It has none before play begins.</summary>
    internal sealed class FormulaClock
    {
        public long? Tick { get; set; }
    }

    /// <summary>A short program for a stack machine, on Q16.16 numbers. It is worth its <c>else</c> until it is connected.</summary>
    internal sealed class Formula
    {
        private static readonly string[] OperationNames = { "add", "sub", "mul", "div", "min", "max", "step", "abs", "clamp", "lerp" };

        private readonly Node[] _program;
        private readonly long _storedPerOne;
        private readonly long[] _stack;

        // Each input as it was last read, and in Q16.16. The program runs again only when one has changed.
        private readonly long[] _lastRead;
        private readonly long[] _converted;
        private InputReader[]? _readers;
        private bool _hasResult;
        private long _result;

        private Formula(Node[] program, FormulaInput[] inputs, long storedPerOne, long fallback, long low, long high)
        {
            _program = program;
            _storedPerOne = storedPerOne;
            _stack = new long[program.Length];
            _lastRead = new long[inputs.Length];
            _converted = new long[inputs.Length];
            Inputs = inputs;
            Fallback = fallback;
            Low = low;
            High = high;
        }

        // The operations are in the order of OperationNames.
        private enum Operation
        {
            Add,
            Sub,
            Mul,
            Div,
            Min,
            Max,
            Step,
            Abs,
            Clamp,
            Lerp,
            Constant,
            Input,
        }

        /// <summary>Each input that it reads, once.</summary>
        public FormulaInput[] Inputs { get; }

        /// <summary>The <c>else</c>, in stored units.</summary>
        public long Fallback { get; }

        /// <summary>The result at the tick of its <see cref="Clock"/>. It is worked out only when it is read.</summary>
        public long Current => Clock?.Tick is long tick ? At(tick) : Fallback;

        public FormulaClock? Clock { get; set; }

        public long Low { get; }

        public long High { get; }

        /// <summary>Reads a formula as a pack stores it, and checks that its program leaves one result.</summary>
        public static Formula Read(JsonValue json, long maxNodes)
        {
            IReadOnlyList<JsonValue> nodes = json["expr"].AsList();
            Malformed.Unless(nodes.Count <= maxNodes, "the formula has too many nodes");
            var inputs = new List<FormulaInput>();
            Node[] program = nodes.Select(node => ReadNode(node, inputs)).ToArray();
            int depth = 0;
            foreach (Node node in program)
            {
                Malformed.Unless(depth >= OperandCount(node.Operation), "an operation of the formula lacks an operand");
                depth += 1 - OperandCount(node.Operation);
            }

            Malformed.Unless(depth == 1, "the formula does not give one result");
            long low = json.Find("min")?.AsInteger() ?? long.MinValue;
            long high = json.Find("max")?.AsInteger() ?? long.MaxValue;
            long storedPerOne = FormulaInput.StoredPerOneOf(json["unit"].AsText());
            return new Formula(program, inputs.ToArray(), storedPerOne, json["else"].AsInteger(), low, high);
        }

        /// <summary>Returns the same program with no connection, for another playing of the pack.</summary>
        public Formula Copy() => new(_program, Inputs, _storedPerOne, Fallback, Low, High);

        /// <summary>Gives each input its reader. If one has none, the formula is worth its <c>else</c>.</summary>
        public void Connect(Func<FormulaInput, InputReader?> findReader)
        {
            InputReader[] readers = Inputs.Select(findReader).OfType<InputReader>().ToArray();
            _readers = readers.Length == Inputs.Length ? readers : null;
            _hasResult = false;
        }

        /// <summary>Returns the result at a tick: in stored units, and within the bounds.</summary>
        public long At(long tick)
        {
            if (_readers is null)
            {
                return Fallback;
            }

            bool isStale = !_hasResult;
            for (int index = 0; index < _readers.Length; index++)
            {
                long read = _readers[index](tick);
                if (read != _lastRead[index] || !_hasResult)
                {
                    _lastRead[index] = read;
                    _converted[index] = Inputs[index].ToFixed(read);
                    isStale = true;
                }
            }

            if (isStale)
            {
                _result = Fixed.Clamp(Fixed.Round(Run() * _storedPerOne), Low, High);
                _hasResult = true;
            }

            return _result;
        }

        private static Node ReadNode(JsonValue json, List<FormulaInput> inputs)
        {
            if (json.Find("const") is JsonValue constant)
            {
                long number = constant.AsInteger();
                Malformed.Unless(number == Fixed.Saturate(number), "a constant of the formula does not fit in 32 bits");
                return new Node(Operation.Constant, (int)number);
            }

            if (json.Find("input") is not JsonValue key)
            {
                return new Node((Operation)Malformed.IndexOf(json["op"].AsText(), OperationNames), 0);
            }

            var input = new FormulaInput(key.AsText(), json["unit"].AsText());
            int index = inputs.FindIndex(known => known.Key == input.Key && known.Unit == input.Unit);
            if (index < 0)
            {
                index = inputs.Count;
                inputs.Add(input);
            }

            return new Node(Operation.Input, index);
        }

        private static int OperandCount(Operation operation) => operation switch
        {
            Operation.Constant or Operation.Input => 0,
            Operation.Abs => 1,
            Operation.Clamp or Operation.Lerp => 3,
            _ => 2,
        };

        private static long Apply(Operation operation, long a, long b) => operation switch
        {
            Operation.Add => Fixed.Saturate(a + b),
            Operation.Sub => Fixed.Saturate(a - b),
            Operation.Mul => Fixed.Mul(a, b),
            Operation.Div => Fixed.Div(a, b),
            Operation.Min => Math.Min(a, b),
            Operation.Max => Math.Max(a, b),
            _ => Fixed.Step(a, b),
        };

        private long Run()
        {
            long[] stack = _stack;
            int top = -1;
            foreach (Node node in _program)
            {
                switch (node.Operation)
                {
                    case Operation.Constant:
                        stack[++top] = node.Argument;
                        break;
                    case Operation.Input:
                        stack[++top] = _converted[node.Argument];
                        break;
                    case Operation.Abs:
                        stack[top] = Fixed.Saturate(Fixed.Abs(stack[top]));
                        break;
                    case Operation.Clamp:
                        top -= 2;
                        stack[top] = Fixed.Clamp(stack[top], stack[top + 1], stack[top + 2]);
                        break;
                    case Operation.Lerp:
                        top -= 2;
                        stack[top] = Fixed.Lerp(stack[top], stack[top + 1], stack[top + 2]);
                        break;
                    default:
                        top--;
                        stack[top] = Apply(node.Operation, stack[top], stack[top + 1]);
                        break;
                }
            }

            return stack[0];
        }

        private readonly struct Node
        {
            public readonly Operation Operation;

            // A constant's value, or an input's index.
            public readonly int Argument;

            public Node(Operation operation, int argument)
            {
                Operation = operation;
                Argument = argument;
            }
        }
    }
}
