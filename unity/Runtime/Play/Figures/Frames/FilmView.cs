namespace Packhouse.Play.Figures
{
    /// <summary>The 16:9 rectangle of the stage that is in the picture. A wider phone sees more to each side.</summary>
    public readonly struct FilmView
    {
        internal const int ScreenWidth = 16;
        internal const int ScreenHeight = 9;

        internal FilmView(Point centre, long width, long roll)
        {
            Centre = centre;
            Width = width;
            Roll = roll;
        }

        /// <summary>The point of the stage that is in the middle of the picture.</summary>
        public Point Centre { get; }

        /// <summary>The width of the rectangle.</summary>
        public long Width { get; }

        /// <summary>The height of the rectangle.</summary>
        public long Height => Width * ScreenHeight / ScreenWidth;

        /// <summary>How far the camera is turned anticlockwise.</summary>
        public long Roll { get; }
    }
}
