using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play
{
    /// <summary>What is known of a block that affects play before the match runs: its slots, and its shape where it is written.</summary>
    internal sealed class StaticBlock
    {
        // Millimetres added to a radius, to cover the rounding of turned corners.
        private const int RoundingMargin = 2;

        private static readonly string[] Motions = { "path", "spin", "swing", "tilt", "slide", "rise", "drop" };
        private static readonly string[] PassiveBehaviours = { "frame", "spawn", "shape", "climb", "force" };

        public StaticBlock(Block block)
        {
            Block = block;
            Behaviours = block.Behaviours.Where(IsMapBehaviour).Select(behaviour => new Slots(behaviour)).ToArray();
            Shape = ShapeReader.Read(block.Slots("shape"));
            Box bounds = Shape.Bounds;
            Radius = Point.Distance(bounds.Middle, new Point(bounds.X0, bounds.Y0)) + RoundingMargin;
            Motion = Motions.FirstOrDefault(block.Has);
            Value pivot = block.Slots(Motion ?? "")["pivot"];
            Pivot = pivot.IsNone ? bounds.Middle : pivot.Point;
            IsBody = block.Has("body");
            IsSolid = IsBody && !block.Slots("body")["oneWay"].Flag;
            Vanishes = block.Slots("body")["vanishes"].Flag;
            Changes = Motion is not null || Vanishes || block.Has("break");
        }

        public Block Block { get; }

        /// <summary>The slots of each of its map behaviours.</summary>
        public Slots[] Behaviours { get; }

        public Shape Shape { get; }

        /// <summary>How far it can reach from the middle of its bounds, however it is turned.</summary>
        public long Radius { get; }

        /// <summary>The name of the behaviour that moves it, if it has one.</summary>
        public string? Motion { get; }

        public Point Pivot { get; }

        public bool IsBody { get; }

        /// <summary>Whether it stops a fighter from every side.</summary>
        public bool IsSolid { get; }

        /// <summary>Whether it is a body that is gone while it is on.</summary>
        public bool Vanishes { get; }

        /// <summary>Whether it is made to move or to go away.</summary>
        public bool Changes { get; }

        public static bool IsMapBehaviour(BoundBehaviour behaviour) =>
            PassiveBehaviours.Contains(behaviour.Name) || Mechanism.StepOrder.Contains(behaviour.Name);

        /// <summary>Returns the slots of one of its behaviours, or null if it has none such.</summary>
        public Slots? Find(string behaviour) => Behaviours.FirstOrDefault(slots => slots.Behaviour.Name == behaviour);

        /// <summary>Returns a box that holds the block in every pose that it can take.</summary>
        public Box Reach(Box frame)
        {
            Box bounds = Shape.Bounds;
            switch (Motion)
            {
                case "path":
                    return MovedThrough(bounds, PathMechanism.Waypoints(Block));
                case "spin" or "swing" or "tilt":
                    return TurnedAnyWay();
                case "slide":
                    BlockPose end = Slide.EndOf(this);
                    return MovedThrough(end.Angle == 0 ? bounds : TurnedAnyWay(), new[] { new Point(end.Dx, end.Dy) });
                case "rise":
                    return new Box(bounds.X0, bounds.Y0, bounds.X1, Math.Max(bounds.Y1, Block.Slots("rise")["to"].Number));
                case "drop":
                    return new Box(bounds.X0, Math.Min(bounds.Y0, frame.Y0 - 2 * bounds.Height), bounds.X1, bounds.Y1);
                default:
                    return bounds;
            }
        }

        /// <summary>Returns the box around a box and all the places that it is moved to.</summary>
        private static Box MovedThrough(Box box, IEnumerable<Point> offsets) =>
            offsets.Aggregate(box, (reach, offset) => reach.Joined(box.Moved(offset.X, offset.Y)));

        /// <summary>Returns the box around the circle that the block sweeps about its pivot.</summary>
        private Box TurnedAnyWay() => Box.At(Pivot).Grown(Point.Distance(Pivot, Shape.Bounds.Middle) + Radius + RoundingMargin);
    }
}
