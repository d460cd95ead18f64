using System.Linq;

namespace Packhouse.Play
{
    /// <summary>The slots of a <c>climb</c> behaviour: a ladder, a rope, a net or water.</summary>
    internal sealed record Climb(Slot Speed, bool IsWater, Slot Hatch);

    /// <summary>The slots of a <c>force</c> behaviour: a wind, a current, a magnet or a gravity field.</summary>
    internal sealed record Force(Slot PushX, Slot PushY, Slot Pull, Slot Gravity);

    /// <summary>What a block does to a fighter, and what a fighter can do to it. Each part is null if the block lacks it.</summary>
    internal sealed class BlockEffects
    {
        public BlockEffects(StaticBlock block, Mechanism[] mechanisms)
        {
            if (block.Find("climb") is Slots climb)
            {
                Climb = new Climb(climb["speed"], climb["swim"].Value.Flag, climb["hatch"]);
            }

            if (block.Find("force") is Slots force)
            {
                Force = new Force(force["pushX"], force["pushY"], force["pull"], force["gravity"]);
            }

            Belt = block.Find("body")?["belt"];
            IsIce = block.Block.Slots("shape")["material"].Text == "ice";
            Break = mechanisms.OfType<Break>().FirstOrDefault();
            Hazard = mechanisms.OfType<Hazard>().FirstOrDefault();
            Launch = mechanisms.OfType<Launch>().FirstOrDefault();
            Teleport = mechanisms.OfType<Teleport>().FirstOrDefault();
            Sensor = mechanisms.OfType<Sensor>().FirstOrDefault();
            Supply = mechanisms.OfType<Supply>().FirstOrDefault();
        }

        public Climb? Climb { get; }

        public Force? Force { get; }

        public Slot? Belt { get; }

        public bool IsIce { get; }

        public Break? Break { get; }

        public Hazard? Hazard { get; }

        public Launch? Launch { get; }

        public Teleport? Teleport { get; }

        public Sensor? Sensor { get; }

        public Supply? Supply { get; }

        /// <summary>Whether it matters that a fighter overlaps the block.</summary>
        public bool IsFelt => new object?[] { Hazard, Force, Climb, Teleport, Sensor, Supply, Break }.Any(effect => effect is not null);
    }
}
