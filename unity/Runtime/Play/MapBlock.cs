using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>A block that affects play, as it is on the present tick of a match.</summary>
    public sealed class MapBlock
    {
        private readonly Shape _shape;
        private readonly Slabs _writtenSlabs;
        private readonly Slabs _slabs;
        private readonly Dictionary<string, Signal> _signalByPort = new();

        // A shape is posed and cut only when something asks for it.
        private BlockPose _poseOfShape;
        private BlockPose _poseOfSlabs;

        internal MapBlock(StaticBlock block)
        {
            Static = block;
            bool moves = block.Motion is not null;
            _shape = moves ? block.Shape.Copy() : block.Shape;
            _writtenSlabs = new Slabs(this, block.Shape, canTurn: false);
            _slabs = moves ? new Slabs(this, block.Shape, canTurn: true) : _writtenSlabs;
            Effects = new BlockEffects(block, Mechanisms);
        }

        /// <summary>The block's id.</summary>
        public string Id => Block.Id;

        /// <summary>The block's parameters and slots.</summary>
        public Block Block => Static.Block;

        /// <summary>Whether it is powered, and past any rest and warning. A hazard hurts only then.</summary>
        public bool IsOn => Status.IsOn;

        /// <summary>Whether it is warning that it is about to turn on, rise or break.</summary>
        public bool IsWarning => Status.IsWarning;

        /// <summary>False while it is broken, phased out or spent.</summary>
        public bool IsPresent => Status.IsPresent;

        /// <summary>Whether its <see cref="Outlines"/> stop a fighter from every side, while it is present. Water and hazards do not.</summary>
        public bool IsSolid => Static.IsSolid;

        /// <summary>Whether a fighter stands on its <see cref="Outlines"/> while it is present, but passes through from other sides.</summary>
        public bool IsOneWay => Static.IsBody && !Static.IsSolid;

        /// <summary>How it has moved from where it is written.</summary>
        public BlockPose Pose => Status.Pose;

        /// <summary>The point that it turns about, where it is written.</summary>
        public Point Pivot => Static.Pivot;

        /// <summary>The box around it, where it is now.</summary>
        public Box Bounds => Shape.Bounds;

        /// <summary>Its polygons, where they are now. A later tick writes over the same lists.</summary>
        public IReadOnlyList<IReadOnlyList<Point>> Outlines => Shape.Outlines;

        /// <summary>The one-way tiles of a grid, which are not among its <see cref="Outlines"/>.</summary>
        public IReadOnlyList<IReadOnlyList<Point>> Ledges => Shape.Ledges;

        /// <summary>How fast its surface runs to the right, in millimetres a second.</summary>
        public long BeltSpeed => Effects.Belt is Slot belt && IsOn ? belt.Number * Status.Direction : 0;

        /// <summary>The item that a spawner offers, or null.</summary>
        public string? Item => Effects.Supply?.Item;

        internal StaticBlock Static { get; }

        internal Status Status { get; } = new();

        /// <summary>Its mechanisms, in the order in which they step. A block with none never changes.</summary>
        internal Mechanism[] Mechanisms { get; private set; } = Array.Empty<Mechanism>();

        internal BlockEffects Effects { get; private set; }

        internal IReadOnlyDictionary<string, Signal> SignalByPort => _signalByPort;

        internal Shape Shape
        {
            get
            {
                if (Static.Motion is not null && !_poseOfShape.IsSameAs(Status.Pose))
                {
                    _poseOfShape = Status.Pose;
                    _shape.Place(Static.Shape, Status.Pose, Pivot);
                }

                return _shape;
            }
        }

        internal Slabs Slabs
        {
            get
            {
                if (Static.Motion is not null && !_poseOfSlabs.IsSameAs(Status.Pose))
                {
                    _poseOfSlabs = Status.Pose;
                    _slabs.Cut(Shape);
                }

                return _slabs;
            }
        }

        /// <summary>Returns an output of one of its behaviours, such as a <c>sensor</c>'s <c>on</c>, or 0 if it has no such output.</summary>
        public long Signal(string behaviour, string output)
        {
            foreach (Mechanism mechanism in Mechanisms)
            {
                if (mechanism.Behaviour.Name == behaviour && Array.IndexOf(mechanism.Behaviour.Spec.Outputs, output) >= 0)
                {
                    return mechanism.Output(output).Value;
                }
            }

            return 0;
        }

        /// <summary>Strikes it with one of the game's own weapons. If blows can break it, it feels this on the next tick.</summary>
        public void Hit(int damage)
        {
            if (Effects.Break is not null)
            {
                Status.Damage += Math.Max(damage, 0);
            }
        }

        /// <summary>Returns how far the part of it that was at a point moved on the last tick. What rides it moves as far.</summary>
        public Point LastStepAt(Point point)
        {
            ref readonly BlockPose before = ref Status.PreviousPose;
            ref readonly BlockPose after = ref Status.Pose;
            var step = new Point(after.Dx - before.Dx, after.Dy - before.Dy + after.Rise - before.Rise);
            if (after.Angle == before.Angle)
            {
                return step;
            }

            var arm = new Point(point.X - before.Dx - Pivot.X, point.Y - before.Dy - Pivot.Y);
            return step + Trig.Rotate(arm.X, arm.Y, after.Angle - before.Angle) - arm;
        }

        /// <summary>Returns whether it overlaps a box, such as that of a game's bullet. Its ledges do not count.</summary>
        public bool Overlaps(in Box box)
        {
            ref readonly BlockPose pose = ref Status.Pose;
            if (pose.Angle != 0 || pose.Rise != 0)
            {
                return MayOverlap(box) && Slabs.Overlap(box);
            }

            Box whereWritten = box.Moved(-pose.Dx, -pose.Dy);
            return Static.Shape.Bounds.Overlaps(whereWritten) && _writtenSlabs.Overlap(whereWritten);
        }

        /// <summary>Returns false if it is clearly apart from a box. This does not pose the shape, which is slow.</summary>
        internal bool MayOverlap(in Box box)
        {
            ref readonly BlockPose pose = ref Status.Pose;
            ref readonly Box bounds = ref Static.Shape.Bounds;
            if (pose.Angle == 0)
            {
                return bounds.X0 + pose.Dx < box.X1 && bounds.X1 + pose.Dx > box.X0
                    && bounds.Y0 + pose.Dy < box.Y1 && bounds.Y1 + pose.Dy + pose.Rise > box.Y0;
            }

            Point middle = pose.Place(bounds.Middle, Pivot);
            long gapX = Math.Max(Math.Max(box.X0 - middle.X, middle.X - box.X1), 0);
            long gapY = Math.Max(Math.Max(box.Y0 - middle.Y, middle.Y - box.Y1), 0);
            return gapX * gapX + gapY * gapY <= Static.Radius * Static.Radius;
        }

        /// <summary>Creates its mechanisms. Every block of the world must exist by then, since a drop looks for the ground.</summary>
        internal void Assemble(World world)
        {
            Mechanisms = Mechanism.StepOrder
                .Where(name => name != "body" || Static.Vanishes)
                .Select(Static.Find)
                .OfType<Slots>()
                .Select(slots => Mechanism.Create(new MechanismContext(this, slots, world)))
                .ToArray();
            Effects = new BlockEffects(Static, Mechanisms);
            BindPorts();
            Start();
        }

        internal Signal? FindSignal(string port) => _signalByPort.TryGetValue(port, out Signal? signal) ? signal : null;

        /// <summary>Puts every mechanism in the state of tick 0.</summary>
        internal void Start()
        {
            foreach (Mechanism mechanism in Mechanisms)
            {
                mechanism.Start();
            }

            Status.PreviousPose = Status.Pose;
        }

        /// <summary>Runs every mechanism for one tick, then forgets what fighters did to the block in the last one.</summary>
        internal void Step()
        {
            Status status = Status;
            status.PreviousPose = status.Pose;
            status.IsPresent = true;
            foreach (Mechanism mechanism in Mechanisms)
            {
                mechanism.Step();
            }

            status.Touches = 0;
            status.TouchesX = 0;
            status.IsPressed = false;
            status.Damage = 0;
        }

        /// <summary>Records that a fighter at x touches the block. Its mechanisms feel that on the next tick.</summary>
        internal void Touch(long x)
        {
            if (Mechanisms.Length > 0)
            {
                Status.Touches++;
                Status.TouchesX += x;
            }
        }

        /// <summary>Touches a plate, a zone or a spawner that a fighter at x overlaps. Returns the item, if this touch takes one.</summary>
        internal string? Tread(long x)
        {
            if (Effects.Sensor is null && Effects.Supply is null)
            {
                return null;
            }

            Touch(x);
            return Status.Touches == 1 ? Item : null;
        }

        internal void Sync(StateCodec codec)
        {
            Status.Sync(codec);
            foreach (Mechanism mechanism in Mechanisms)
            {
                mechanism.Sync(codec);
            }
        }

        private void BindPorts()
        {
            Dictionary<string, Port> ports = Ports.Of(Block);
            foreach (Schedule schedule in Mechanisms.OfType<Schedule>())
            {
                foreach (Port cue in Ports.Named(Block))
                {
                    _signalByPort[cue.Name] = schedule.FindCue(cue.Name) ?? new Signal();
                }
            }

            foreach (Mechanism mechanism in Mechanisms)
            {
                foreach ((string signal, string port) in mechanism.Behaviour.Binding.Ports)
                {
                    _signalByPort[port] = ports[port].IsInput ? mechanism.Input(signal) : mechanism.Output(signal);
                }
            }
        }
    }
}
