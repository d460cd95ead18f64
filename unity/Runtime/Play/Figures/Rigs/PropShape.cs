using System;

namespace Packhouse.Play.Figures
{
    /// <summary>One flat shape of a prop, in the prop's own coordinates.</summary>
    public sealed class PropShape
    {
        private readonly Point[] _points;

        internal PropShape(Value fields)
        {
            Kind = fields["kind"].Text;
            Colour = fields["colour"].ColourOrNull();
            if (Kind == "circle")
            {
                _points = new[] { fields["at"].Point };
                Size = fields["radius"].Number;
                return;
            }

            _points = Array.ConvertAll(fields["points"].Items, point => point.Point);
            Size = Kind == "line" ? fields["width"].Number : 0;
        }

        /// <summary><c>circle</c>, <c>line</c> or <c>polygon</c>.</summary>
        public string Kind { get; }

        /// <summary>A circle's centre, or the corners of a line or polygon.</summary>
        public ReadOnlyItems<Point> Points => _points;

        /// <summary>A circle's radius, or a line's width.</summary>
        public long Size { get; }

        /// <summary>Its own colour. With none, it has the prop's, under the prop's materials.</summary>
        public Colour? Colour { get; }
    }
}
