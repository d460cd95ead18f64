namespace Packhouse.Play.Figures
{
    /// <summary>A behaviour that adds things to a frame. What it adds follows from the tick alone, so any tick can be asked for.</summary>
    internal interface IEffect
    {
        void AddTo(FigureFrame frame, long tick);
    }
}
