using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>Says how to build one file from another: from runs of that base, and from bytes of its own.</summary>
    internal sealed class Delta
    {
        // A phone holds a delta's base and its result in memory.
        private const int MaxResultBytes = 32 * 1024 * 1024;

        private readonly List<Piece> _pieces = new();

        public Delta(Fields fields)
        {
            Base = fields.Text("base", TextRule.Hash);
            Result = fields.Text("result", TextRule.Hash);
            if (fields.Json.Find("pieces") is not { Kind: JsonKind.List } pieces)
            {
                throw fields.Malformed("pieces", "an array");
            }

            foreach (JsonValue element in pieces.AsList())
            {
                Piece piece = ReadPiece(element) ?? throw fields.Malformed("pieces", "offsets with lengths, printable ASCII, or base64");
                _pieces.Add(piece);
                Size += piece.Length;
                if (Size > MaxResultBytes)
                {
                    throw fields.Malformed("pieces", "at most 32 MiB in all");
                }
            }
        }

        /// <summary>The hash of the file that it builds from.</summary>
        public string Base { get; }

        /// <summary>The hash of the file that it claims to build.</summary>
        public string Result { get; }

        /// <summary>The length of the result.</summary>
        public int Size { get; }

        public int PieceCount => _pieces.Count;

        /// <summary>Returns the result, whose hash is not yet checked.</summary>
        /// <exception cref="InvalidContentException">A run passes the end of the base.</exception>
        public byte[] Apply(byte[] baseFile)
        {
            byte[] result = new byte[Size];
            int position = 0;
            foreach (Piece piece in _pieces)
            {
                byte[] source = piece.Bytes ?? baseFile;
                if (piece.Offset + piece.Length > source.Length)
                {
                    throw new InvalidContentException("a patch copies from past the end of its base");
                }

                Buffer.BlockCopy(source, piece.Offset, result, position, piece.Length);
                position += piece.Length;
            }

            return result;
        }

        private static Piece? ReadPiece(JsonValue value)
        {
            if (value.Kind == JsonKind.List && value.AsList().Count == 2 && value.AsList().All(IsInResultRange))
            {
                return new Piece(null, (int)value.AsList()[0].AsInteger(), (int)value.AsList()[1].AsInteger());
            }

            if (value.Kind == JsonKind.Text && TextRule.Printable.Allows(value.AsText()))
            {
                return Piece.Of(Encoding.ASCII.GetBytes(value.AsText()));
            }

            if (value.Kind == JsonKind.Map && value.Find("base64") is { Kind: JsonKind.Text } text && IsPaddedBase64(text.AsText()))
            {
                return Piece.Of(Convert.FromBase64String(text.AsText()));
            }

            return null;
        }

        private static bool IsInResultRange(JsonValue value) =>
            value.Kind == JsonKind.WholeNumber && value.AsInteger() is >= 0 and <= MaxResultBytes;

        private static bool IsPaddedBase64(string text)
        {
            string digits = text.TrimEnd('=');
            return text.Length % 4 == 0 && text.Length - digits.Length <= 2 && TextRule.Base64Digits.Allows(digits);
        }

        /// <summary>A run of <paramref name="Bytes"/>, or of the base if that is null.</summary>
        private sealed record Piece(byte[]? Bytes, int Offset, int Length)
        {
            public static Piece Of(byte[] bytes) => new(bytes, 0, bytes.Length);
        }
    }
}
