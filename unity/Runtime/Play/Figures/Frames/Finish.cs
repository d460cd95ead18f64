namespace Packhouse.Play.Figures
{
    /// <summary>A skin's materials on one thing at one tick, painted one over another in the order of the document.</summary>
    public sealed class Finish
    {
        private readonly Coat[] _coats;

        internal Finish(Coat[] coats) => _coats = coats;

        /// <summary>Whether it has no material now, and so is one colour all over.</summary>
        public bool IsBare { get; private set; } = true;

        /// <summary>The colour of a rim around the thing, if a material gives it one.</summary>
        public Colour? Outline { get; private set; }

        /// <summary>How opaque the thing is.</summary>
        public long Opacity { get; private set; } = Shares.Whole;

        /// <summary>Returns the colour of one point of the thing. Previews sample it every 10 mm.</summary>
        /// <param name="bare">The thing's colour with no material, such as the player's own.</param>
        /// <param name="along">For a bone, <see cref="RigJoint.Depth"/> plus the distance from its start. For a prop, its own x.</param>
        /// <param name="joint">For a bone, its joint.</param>
        public Colour ColourAt(Colour bare, long along, RigJoint? joint = null)
        {
            Colour colour = bare;
            foreach (Coat coat in _coats)
            {
                if (coat.IsOn)
                {
                    colour = coat.PaintOver(colour, along, joint);
                }
            }

            return colour;
        }

        internal void Update(long tick)
        {
            IsBare = true;
            Outline = null;
            Opacity = Shares.Whole;
            foreach (Coat coat in _coats)
            {
                coat.Update(tick);
                if (coat.IsOn)
                {
                    IsBare = false;
                    Outline = coat.Outline ?? Outline;
                    Opacity = Shares.ScaleBy(Opacity, coat.OpacityAt(tick));
                }
            }
        }
    }
}
