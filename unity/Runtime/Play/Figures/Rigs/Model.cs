using System;

namespace Packhouse.Play.Figures
{
    /// <summary>The outline of a built-in weapon or prop.</summary>
    internal sealed class Model
    {
        private static readonly Colour Steel = new(0xD8DEE9FF);

        public Model(Value fields)
        {
            Shapes = Array.ConvertAll(fields["shapes"].Items, shape => new PropShape(shape));
            Colour = fields["colour"].ColourOrNull() ?? Steel;
            Tip = fields["tip"].Point;
            Shoots = fields["shoots"].Flag;
        }

        public PropShape[] Shapes { get; }

        public Colour Colour { get; }

        public Point Tip { get; }

        public bool Shoots { get; }
    }
}
