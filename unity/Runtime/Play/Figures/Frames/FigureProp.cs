using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>One copy of a weapon, a prop or a piece of art, at one tick.</summary>
    public readonly struct FigureProp
    {
        private readonly PropLook _look;

        internal FigureProp(PropLook look)
            : this() => _look = look;

        /// <summary>The block that shows it.</summary>
        public Block Block => _look.Block;

        /// <summary>The index in <see cref="FigureFrame.Actors"/> of the actor that it is drawn with, or -1 if it stands on the stage.</summary>
        public int Holder { get; internal init; }

        /// <summary>Whether it is drawn behind its holder, or with no holder behind the whole cast.</summary>
        public bool IsBehind => _look.IsBehind;

        /// <summary>Where its own origin is, and how it is turned and mirrored.</summary>
        public Place Place { get; internal init; }

        /// <summary>Its size, as a share of the size that it is written in.</summary>
        public long Scale { get; internal init; }

        /// <summary>Where things that are on it attach, such as a gun's muzzle.</summary>
        public Point Tip { get; internal init; }

        /// <summary>How opaque it is, with its fading and its materials counted.</summary>
        public long Opacity { get; internal init; }

        /// <summary>The built-in model, such as <c>builtin:katana</c>, for a game that has its own art for that.</summary>
        public string? Model => _look.Model;

        /// <summary>The name of an image asset, to draw centred on its origin and under its shapes.</summary>
        public string? Image => _look.Image;

        /// <summary>The width and height of the image, before scaling.</summary>
        public Point ImageSize => _look.ImageSize;

        /// <summary>Its model's shapes and then its own, back to front.</summary>
        public ReadOnlyItems<PropShape> Shapes => _look.Shapes;

        /// <summary>The colour, before any materials, of the shapes that have none of their own.</summary>
        public Colour Colour => _look.Colour;

        /// <summary>The materials that are on it.</summary>
        public Finish Finish => _look.Finish;

        /// <summary>Returns the colour of one of its shapes where the prop's own x is <paramref name="x"/>, with the materials on.</summary>
        public Colour ColourOf(PropShape shape, long x) => shape.Colour ?? Finish.ColourAt(Colour, x);
    }

    /// <summary>What stays the same about a prop from tick to tick.</summary>
    internal sealed class PropLook
    {
        public PropLook(TimedBehaviour attachment, Model model, Finish finish)
        {
            Block = attachment.Block;
            IsBehind = attachment["layer"].Text == "behind";
            Model = attachment["model"].TextOrNull();
            Image = attachment["image"].TextOrNull();
            ImageSize = attachment["size"].Point;
            Shapes = model.Shapes.Concat(attachment["shapes"].Items.Select(shape => new PropShape(shape))).ToArray();
            Colour = attachment["colour"].ColourOrNull() ?? model.Colour;
            Finish = finish;
        }

        public Block Block { get; }

        public bool IsBehind { get; }

        public string? Model { get; }

        public string? Image { get; }

        public Point ImageSize { get; }

        public PropShape[] Shapes { get; }

        public Colour Colour { get; }

        public Finish Finish { get; }
    }
}
