namespace Packhouse.Play
{
    /// <summary>A piece of a map's art. Turn it about the origin by <see cref="Angle"/>, and then move it by <see cref="Offset"/>.</summary>
    public readonly struct ArtPiece
    {
        private readonly BoundBehaviour _behaviour;

        internal ArtPiece(BoundBehaviour behaviour, string layer)
            : this()
        {
            _behaviour = behaviour;
            Layer = layer;
        }

        /// <summary>The block that it comes from.</summary>
        public Block Block => _behaviour.Block;

        /// <summary>The behaviour that it shows. Only <c>texture</c>, <c>mural</c>, <c>tiling</c> and <c>circle</c> have triangles.</summary>
        public string Behaviour => _behaviour.Name;

        /// <summary>The slots of that behaviour, from which the game draws a sign, a panel, a light, ornaments or weather.</summary>
        public Value Slots => _behaviour.Slots;

        /// <summary>The part that it rides on, or null. A <c>texture</c> takes the place of that part's own look.</summary>
        public MapBlock? Part { get; internal init; }

        /// <summary><c>back</c>, <c>middle</c> or <c>front</c>. In the middle, what has a <see cref="Part"/> is drawn with that part.</summary>
        public string Layer { get; }

        /// <summary>How far its part or its parallax moves it.</summary>
        public Point Offset { get; internal init; }

        /// <summary>How far its part turns it anticlockwise, in steps of <see cref="Units.Turn"/>.</summary>
        public long Angle { get; internal init; }

        /// <summary>What its alpha is multiplied by, where <see cref="Units.PlainOne"/> changes nothing.</summary>
        public long Opacity { get; internal init; }

        /// <summary>The corners of its triangles, three for each. They may run either way round.</summary>
        public ReadOnlyItems<ArtVertex> Triangles { get; internal init; }

        /// <summary>The name of the image asset on the triangles, or null if they are plain.</summary>
        public string? Image => Slots["image"].IsNone ? null : Slots["image"].Text;

        /// <summary>Whether the image is enlarged without smoothing.</summary>
        public bool IsPixelated => Slots["pixelated"].Flag;

        /// <summary>The colour of plain triangles, or the tint that multiplies the image.</summary>
        public Colour Colour
        {
            get
            {
                Value colour = Slots[Image is null ? "colour" : "tint"];
                return colour.IsNone ? new Colour(0xffffffff) : colour.Colour;
            }
        }
    }

    /// <summary>A corner of a triangle of art. Art is no part of the state, so these numbers need not be whole.</summary>
    public readonly struct ArtVertex
    {
        internal ArtVertex(float x, float y, float u, float v)
        {
            X = x;
            Y = y;
            U = u;
            V = v;
        }

        /// <summary>Millimetres to the right.</summary>
        public float X { get; }

        /// <summary>Millimetres up.</summary>
        public float Y { get; }

        /// <summary>Its place in the image, from 0 at the left edge to 1 at the right.</summary>
        public float U { get; }

        /// <summary>Its place in the image, from 0 at the top edge to 1 at the bottom.</summary>
        public float V { get; }
    }
}
