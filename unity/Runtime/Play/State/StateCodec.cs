namespace Packhouse.Play
{
    /// <summary>Moves a match's state to or from a list of words. One method for each part serves both ways, so they cannot differ.</summary>
    /// <remarks>
    /// A snapshot may come from another player, so each word that is read must be in a range in which no later tick can throw,
    /// overflow or take long. A word that is not leaves its field as it was, and makes <see cref="IsValid"/> false.
    /// </remarks>
    internal sealed class StateCodec
    {
        /// <summary>The largest size of a count of ticks, of fine units or of steps of angle.</summary>
        public const long MaxCount = 1L << 44;

        /// <summary>The largest size of a length or a speed: 16 km, where a map is at most 2 km wide.</summary>
        public const long MaxLength = 1L << 24;

        private StateWriter _words = new();
        private int _position;

        public bool IsReading { get; private set; }

        public bool IsValid { get; private set; }

        /// <summary>Whether every word has been read.</summary>
        public bool IsAtEnd => _position == _words.Count;

        public void BeginWriting(StateWriter words)
        {
            _words = words;
            IsReading = false;
        }

        public void BeginReading(StateWriter words)
        {
            _words = words;
            _position = 0;
            IsReading = true;
            IsValid = true;
        }

        public void Sync(ref long number, long low = -MaxCount, long high = MaxCount)
        {
            if (!IsReading)
            {
                _words.Write(number);
            }
            else if (TryRead(low, high, out long word))
            {
                number = word;
            }
        }

        public void SyncLength(ref long length) => Sync(ref length, -MaxLength, MaxLength);

        public void Sync(ref bool flag) => flag = Synced(flag ? 1 : 0, 0, 1) != 0;

        public void Sync(ref long? number, long limit = MaxCount)
        {
            long word = Synced(number ?? StateWriter.NoValue, long.MinValue, limit);
            Require(word == StateWriter.NoValue || word >= -limit);
            number = word == StateWriter.NoValue ? null : word;
        }

        public void Sync(ref RandomStream stream)
        {
            stream.First = (ulong)Synced((long)stream.First, long.MinValue, long.MaxValue);
            stream.Second = (ulong)Synced((long)stream.Second, long.MinValue, long.MaxValue);
        }

        public void Sync(ref BlockPose pose) => pose = new BlockPose(
            Synced(pose.Dx, -MaxLength, MaxLength),
            Synced(pose.Dy, -MaxLength, MaxLength),
            Synced(pose.Angle, -MaxCount, MaxCount),
            Synced(pose.Rise, 0, MaxLength));

        /// <summary>Writes a number and returns it, or returns the number that is read in its place.</summary>
        public long Synced(long number, long low, long high)
        {
            Sync(ref number, low, high);
            return number;
        }

        /// <summary>Writes a word that never changes, or checks that it is the one that is read.</summary>
        public void Expect(long word) => Sync(ref word, word, word);

        /// <summary>Refuses what is being read, unless something holds of it.</summary>
        public void Require(bool holds) => IsValid &= holds;

        private bool TryRead(long low, long high, out long word)
        {
            Require(_position < _words.Count);
            word = IsValid ? _words[_position++] : 0;
            Require(word >= low && word <= high);
            return IsValid;
        }
    }
}
