using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>A map while it runs, without its fighters.</summary>
    /// <remarks>
    /// In each tick the formulas are worked out, the blocks move, the fighters act, and the logic makes one pass, whose results the
    /// blocks see on the next tick.
    /// </remarks>
    internal sealed class World
    {
        /// <summary>How many fighters are taken to be alive as a match opens.</summary>
        public const int OpeningFighters = 4;

        // What formulas and the logic read. Whoever runs the fighters keeps Alive and Score true.
        public long Alive = OpeningFighters;
        public long Score;
        public long Phase;

        private readonly Dictionary<string, MapBlock> _blockById;
        private readonly MapBlock[] _running;
        private readonly Schedule[] _schedules;
        private readonly Slot[] _formulaSlots;
        private readonly uint _shapesHash;
        private long _tick;

        public World(PlayedContent played)
        {
            Played = played;

            // While mechanisms are made, a formula that reads a node or a distance is worth its `else`.
            played.Connect(FindMatchInput);
            Blocks = played.AllBlocks
                .Where(block => block.Behaviours.Any(StaticBlock.IsMapBehaviour))
                .Select(block => new MapBlock(new StaticBlock(block)))
                .ToArray();
            _blockById = Blocks.ToDictionary(block => block.Id);
            Frame = ShapeReader.ReadBox(SlotsOf("frame").FirstOrDefault() ?? throw Malformed.Because("it has no frame"));
            Spawns = SlotsOf("spawn").SelectMany(slots => ShapeReader.ReadPoints(slots["points"])).ToArray();
            foreach (MapBlock block in Blocks)
            {
                block.Assemble(this);
            }

            _running = Blocks.Where(block => block.Mechanisms.Length > 0).ToArray();
            _schedules = _running.SelectMany(block => block.Mechanisms.OfType<Schedule>()).ToArray();
            _formulaSlots = Blocks.SelectMany(block => block.Static.Behaviours).SelectMany(slots => slots.Formulas)
                .Where(_ => played.HasFormulasOn)
                .ToArray();
            _shapesHash = HashShapes();
            Logic = new LogicGraph(played.Content, this);

            played.Connect(input => FindMatchInput(input) ?? FindMeasuredInput(input));
            WorkOutFormulas();
            PassSignals();
            foreach (MapBlock block in _running)
            {
                block.Start();
            }
        }

        public PlayedContent Played { get; }

        public long Tick => _tick;

        public Box Frame { get; }

        public Point[] Spawns { get; }

        /// <summary>The blocks that have a map behaviour, in the document's order.</summary>
        public MapBlock[] Blocks { get; }

        public LogicGraph Logic { get; }

        public MapBlock? Find(string id) => _blockById.TryGetValue(id, out MapBlock? block) ? block : null;

        /// <summary>Begins a tick: works out the formulas, and steps every block.</summary>
        public void MoveBlocks()
        {
            _tick++;
            WorkOutFormulas();
            foreach (MapBlock block in _running)
            {
                block.Step();
            }
        }

        /// <summary>Ends a tick: runs the logic once, from the blocks' outputs to their inputs.</summary>
        public void PassSignals()
        {
            foreach (Schedule schedule in _schedules)
            {
                Phase = schedule.Phase ?? Phase;
            }

            Logic.Step(_tick);
        }

        public void Sync(StateCodec codec)
        {
            codec.Sync(ref _tick, 0);
            codec.Expect(Played.Seed);
            codec.Expect(_shapesHash);
            codec.Sync(ref Alive, int.MinValue, int.MaxValue);
            codec.Sync(ref Score, int.MinValue, int.MaxValue);
            codec.Sync(ref Phase, int.MinValue, int.MaxValue);
            foreach (Slot slot in _formulaSlots)
            {
                Formula formula = slot.Value.Formula!;
                codec.Sync(ref slot.Number, Math.Min(formula.Low, formula.Fallback), Math.Max(formula.High, formula.Fallback));
            }

            Logic.Sync(codec);
            foreach (MapBlock block in _running)
            {
                block.Sync(codec);
            }

            Played.Refresh(_tick);
        }

        private static void WriteOutlines(StateWriter words, Point[][] outlines)
        {
            words.Write(outlines.Length);
            foreach (Point[] outline in outlines)
            {
                words.Write(outline.Length);
                Array.ForEach(outline, words.Write);
            }
        }

        private IEnumerable<Value> SlotsOf(string behaviour) => Blocks.Select(block => block.Block.Slots(behaviour)).Where(slots => !slots.IsNone);

        private void WorkOutFormulas()
        {
            Played.Refresh(_tick);
            foreach (Slot slot in _formulaSlots)
            {
                slot.Number = slot.Value.At(_tick);
            }
        }

        private InputReader? FindMatchInput(FormulaInput input) => input.Key switch
        {
            "time" => tick => tick,
            "alive" => _ => Alive,
            "score" => _ => Score,
            "phase" => _ => Phase,
            _ => null,
        };

        private InputReader? FindMeasuredInput(FormulaInput input) => (input.Name, input.Ids.Length) switch
        {
            ("counter", 1) when Logic.Find(input.Ids[0]) is CounterNode counter => _ => counter.State,
            ("timer", 1) when Logic.Find(input.Ids[0]) is TimerNode timer => _ => timer.Elapsed,
            ("distance", 2) when FindWithShape(input.Ids[0]) is MapBlock first && FindWithShape(input.Ids[1]) is MapBlock second =>
                _ => Point.Distance(first.Shape.Bounds.Middle, second.Shape.Bounds.Middle),
            _ => null,
        };

        private MapBlock? FindWithShape(string id) => Find(id) is { Shape: { IsEmpty: false } } block ? block : null;

        /// <summary>Returns the hash of the frame and of every outline as it is written. The state has this in their place.</summary>
        private uint HashShapes()
        {
            var words = new StateWriter();
            words.Write(new Point(Frame.X0, Frame.Y0));
            words.Write(new Point(Frame.X1, Frame.Y1));
            foreach (MapBlock block in Blocks)
            {
                WriteOutlines(words, block.Static.Shape.Outlines);
                WriteOutlines(words, block.Static.Shape.Ledges);
            }

            return words.Hash;
        }
    }
}
