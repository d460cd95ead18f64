using System;
using System.IO;
using System.Linq;
using Packhouse.Cli;
using Packhouse.Play;

namespace Packhouse.Driver
{
    /// <summary>Reads a map's art, so that <c>tests/csharp/test_same_art.py</c> can compare it with the previews.</summary>
    internal static class ArtReading
    {
        /// <summary>Returns the pieces in a view at a tick, the bytes that a second read allocates, and whether the state stayed.</summary>
        public static JsonValue Read(MapRecording recording, JsonValue request)
        {
            JsonValue sizes = request["imageSizes"];
            var art = new MapArt(recording.Match, name => ((int)sizes[name].AsList()[0].AsInteger(), (int)sizes[name].AsList()[1].AsInteger()));
            long[] sides = request["view"].AsList().Select(side => side.AsInteger()).ToArray();
            var view = new Box(sides[0], sides[1], sides[2], sides[3]);
            art.Read(view);
            recording.HashTo(request["tick"].AsInteger());

            uint stateHash = recording.Match.StateHash;
            art.Read(view);
            long before = GC.GetAllocatedBytesForCurrentThread();
            ReadOnlyItems<ArtPiece> pieces = art.Read(view);
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            return new JsonMembers
            {
                { "pieces", pieces.Select(Describe) },
                { "allocated", allocated },
                { "keptState", recording.Match.StateHash == stateHash },
            }.ToJson();
        }

        private static JsonValue Describe(ArtPiece piece) => new JsonMembers
        {
            { "block", piece.Block.Id },
            { "behaviour", piece.Behaviour },
            { "part", piece.Part?.Id ?? "" },
            { "layer", piece.Layer },
            { "x", piece.Offset.X },
            { "y", piece.Offset.Y },
            { "angle", piece.Angle },
            { "opacity", piece.Opacity },
            { "image", piece.Image ?? "" },
            { "pixelated", piece.IsPixelated },
            { "colour", piece.Colour.ToString() },
            { "corners", Encode(piece.Triangles) },
        }.ToJson();

        /// <summary>Returns the corners as float32 in base64, since JSON here holds only whole numbers.</summary>
        private static string Encode(ReadOnlyItems<ArtVertex> corners)
        {
            var bytes = new MemoryStream();
            using var writer = new BinaryWriter(bytes);
            foreach (ArtVertex corner in corners)
            {
                writer.Write(corner.X);
                writer.Write(corner.Y);
                writer.Write(corner.U);
                writer.Write(corner.V);
            }

            return Convert.ToBase64String(bytes.ToArray());
        }
    }
}
