using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Packhouse
{
    /// <summary>Builds files from the deltas of a patch file. Nothing in it is believed. It is not thread-safe.</summary>
    internal sealed class Patch
    {
        public const long MaxBytes = 4 * 1024 * 1024;

        private const int MaxDeltas = 1024;
        private const int MaxEnvelopes = 1024;

        // All that one patch may read and write, so that a small patch cannot keep a phone busy.
        private const long MaxWorkBytes = 256 * 1024 * 1024;

        // A delta and a piece take time even if they are empty, so each counts as this many bytes more.
        private const long WorkPerDelta = 4096;
        private const long WorkPerPiece = 64;

        private readonly List<Delta> _deltas;
        private readonly HashSet<string> _results;
        private long _workLeft = MaxWorkBytes;

        /// <exception cref="InvalidContentException">The file is malformed.</exception>
        public Patch(byte[] bytes)
        {
            var fields = Fields.ParseFormat1(bytes, "the patch");
            _deltas = fields.Children("deltas", delta => new Delta(delta));
            if (_deltas.Count > MaxDeltas)
            {
                throw fields.Malformed("deltas", $"at most {MaxDeltas}");
            }

            _results = new HashSet<string>(_deltas.Select(delta => delta.Result));
            Envelopes = ReadEnvelopes(fields.Json.Find("envelopes"));
        }

        /// <summary>The files of the envelopes that the patch carries. They are not verified.</summary>
        public IReadOnlyList<byte[]> Envelopes { get; }

        /// <summary>Returns what the patch says is the file with this hash. The caller must check that hash.</summary>
        /// <param name="result">The hash of the wanted file.</param>
        /// <param name="readBase">Returns the phone's file with a hash, or null.</param>
        /// <returns>Null if no chain of deltas leads from a file of the phone to the result.</returns>
        /// <exception cref="InvalidContentException">A delta cannot be applied, or the patch has done too much work.</exception>
        public byte[]? Build(string result, Func<string, byte[]?> readBase)
        {
            if (!_results.Contains(result))
            {
                return null;
            }

            var chain = new Stack<Delta>();
            string wanted = result;

            // One pass from the newest delta to the oldest, so a list that returns to an earlier state makes no loop.
            for (int index = _deltas.Count - 1; index >= 0; index--)
            {
                Delta delta = _deltas[index];
                if (delta.Result != wanted)
                {
                    continue;
                }

                Spend(delta.Size + WorkPerDelta + (WorkPerPiece * delta.PieceCount));
                chain.Push(delta);
                byte[]? bytes = readBase(delta.Base);
                if (bytes is not null)
                {
                    Spend(bytes.Length);
                    foreach (Delta link in chain)
                    {
                        bytes = link.Apply(bytes);
                    }

                    return bytes;
                }

                wanted = delta.Base;
            }

            return null;
        }

        /// <summary>Returns the files in a patch's <c>envelopes</c>. If any part of the field is malformed, there are none.</summary>
        private static List<byte[]> ReadEnvelopes(JsonValue? field)
        {
            if (field is not { Kind: JsonKind.List } || field.AsList().Count > MaxEnvelopes || !field.AsList().All(IsEnvelopeText))
            {
                return new List<byte[]>();
            }

            return field.AsList().Select(text => Encoding.ASCII.GetBytes(text.AsText())).ToList();
        }

        private static bool IsEnvelopeText(JsonValue value) =>
            value.Kind == JsonKind.Text && value.AsText().Length <= SignedFile.MaxBytes && TextRule.Printable.Allows(value.AsText());

        private void Spend(long byteCount)
        {
            _workLeft -= byteCount;
            if (_workLeft < 0)
            {
                _results.Clear();
                throw new InvalidContentException("a patch takes too much work");
            }
        }
    }
}
