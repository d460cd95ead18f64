using System.Collections.Generic;
using System.Text;

namespace Packhouse
{
    /// <summary>Parses JSON as RFC 8259 defines it, and nothing more. It also refuses a duplicate key.</summary>
    internal sealed class JsonReader
    {
        /// <summary>Deeper nesting is refused, because a stack overflow cannot be caught.</summary>
        public const int MaxDepth = 256;

        private const int End = -1;
        private const int MaxIntegerDigits = 16;
        private static readonly UTF8Encoding StrictUtf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

        private readonly byte[] _bytes;
        private int _position;

        private JsonReader(byte[] bytes, int start)
        {
            _bytes = bytes;
            _position = start;
        }

        private int Next => _position < _bytes.Length ? _bytes[_position] : End;

        /// <summary>Parses the bytes from <paramref name="start"/> to the end.</summary>
        /// <exception cref="InvalidContentException">They are not one JSON value.</exception>
        public static JsonValue Read(byte[] bytes, int start = 0, int maxDepth = MaxDepth)
        {
            var reader = new JsonReader(bytes, start);
            JsonValue value = reader.ReadValue(maxDepth);
            reader.SkipSpace();
            if (reader.Next != End)
            {
                throw reader.Expected("the end");
            }

            return value;
        }

        private JsonValue ReadValue(int depthLeft)
        {
            SkipSpace();
            return Next switch
            {
                '{' or '[' when depthLeft == 0 => throw Expected("less nesting"),
                '{' => ReadObject(depthLeft - 1),
                '[' => ReadArray(depthLeft - 1),
                '"' => JsonValue.Of(ReadString()),
                't' => ReadWord("true", JsonValue.Of(true)),
                'f' => ReadWord("false", JsonValue.Of(false)),
                'n' => ReadWord("null", JsonValue.Null),
                _ => ReadNumber(),
            };
        }

        private JsonValue ReadObject(int depthLeft)
        {
            var members = new JsonMembers();
            RequireMark('{');
            if (TakeMark('}'))
            {
                return JsonValue.Of(members);
            }

            do
            {
                string key = ReadString();
                RequireMark(':');
                if (!members.TryAdd(key, ReadValue(depthLeft)))
                {
                    throw Expected("no duplicate key");
                }
            }
            while (TakeMark(','));
            RequireMark('}');
            return JsonValue.Of(members);
        }

        private JsonValue ReadArray(int depthLeft)
        {
            var elements = new List<JsonValue>();
            RequireMark('[');
            if (TakeMark(']'))
            {
                return JsonValue.Of(elements);
            }

            do
            {
                elements.Add(ReadValue(depthLeft));
            }
            while (TakeMark(','));
            RequireMark(']');
            return JsonValue.Of(elements);
        }

        private JsonValue ReadWord(string word, JsonValue value)
        {
            foreach (char letter in word)
            {
                if (!Take(letter))
                {
                    throw Expected(word);
                }
            }

            return value;
        }

        private JsonValue ReadNumber()
        {
            int start = _position;
            bool isNegative = Take('-');
            int digitsStart = _position;
            if (!Take('0'))
            {
                SkipDigits();
            }

            int digitsEnd = _position;
            SkipFractionAndExponent();
            if (_position == digitsEnd && digitsEnd - digitsStart <= MaxIntegerDigits)
            {
                long magnitude = 0;
                for (int index = digitsStart; index < digitsEnd; index++)
                {
                    magnitude = magnitude * 10 + (_bytes[index] - '0');
                }

                if (magnitude <= JsonValue.MaxInteger)
                {
                    return JsonValue.Of(isNegative ? -magnitude : magnitude);
                }
            }

            return JsonValue.OfNumberText(Encoding.ASCII.GetString(_bytes, start, _position - start));
        }

        private void SkipFractionAndExponent()
        {
            if (Take('.'))
            {
                SkipDigits();
            }

            if (Take('e') || Take('E'))
            {
                if (Next is '+' or '-')
                {
                    _position++;
                }

                SkipDigits();
            }
        }

        private void SkipDigits()
        {
            int start = _position;
            while (Next is >= '0' and <= '9')
            {
                _position++;
            }

            if (_position == start)
            {
                throw Expected("a value or a digit");
            }
        }

        private string ReadString()
        {
            RequireMark('"');
            string start = ReadUnescapedText();
            if (Take('"'))
            {
                return start;
            }

            var text = new StringBuilder(start);
            while (Take('\\'))
            {
                text.Append(ReadEscape());
                text.Append(ReadUnescapedText());
            }

            if (!Take('"'))
            {
                throw Expected("a closing quote");
            }

            return text.ToString();
        }

        private string ReadUnescapedText()
        {
            int start = _position;
            while (Next is >= ' ' and not '"' and not '\\')
            {
                _position++;
            }

            try
            {
                return StrictUtf8.GetString(_bytes, start, _position - start);
            }
            catch (DecoderFallbackException)
            {
                throw Expected("UTF-8");
            }
        }

        private char ReadEscape()
        {
            int letter = Next;
            _position++;
            return letter switch
            {
                '"' or '\\' or '/' => (char)letter,
                'b' => '\b',
                'f' => '\f',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => ReadCodeUnit(),
                _ => throw Expected("an escape"),
            };
        }

        private char ReadCodeUnit()
        {
            int unit = 0;
            for (int count = 0; count < 4; count++)
            {
                int digit = Next switch
                {
                    >= '0' and <= '9' => Next - '0',
                    >= 'a' and <= 'f' => Next - 'a' + 10,
                    >= 'A' and <= 'F' => Next - 'A' + 10,
                    _ => throw Expected("a hex digit"),
                };
                unit = unit * 16 + digit;
                _position++;
            }

            return (char)unit;
        }

        private void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\n' or '\r')
            {
                _position++;
            }
        }

        private bool Take(char character)
        {
            if (Next != character)
            {
                return false;
            }

            _position++;
            return true;
        }

        private bool TakeMark(char mark)
        {
            SkipSpace();
            return Take(mark);
        }

        private void RequireMark(char mark)
        {
            if (!TakeMark(mark))
            {
                throw Expected($"`{mark}`");
            }
        }

        private InvalidContentException Expected(string what) => new($"not JSON: expected {what} at byte {_position}");
    }
}
