namespace Packhouse.Play
{
    /// <summary>Makes the triangles of one piece of art.</summary>
    internal interface IDrawing
    {
        void Draw(ArtMesh mesh, long tick);
    }
}
