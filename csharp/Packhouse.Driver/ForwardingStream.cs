using System.IO;

namespace Packhouse
{
    /// <summary>Passes every call on to an open file. A test's disk overrides the calls that it makes fail.</summary>
    internal abstract class ForwardingStream : Stream
    {
        private readonly Stream _file;

        protected ForwardingStream(Stream file)
        {
            _file = file;
        }

        public override bool CanRead => true;

        public override bool CanSeek => true;

        public override bool CanWrite => true;

        public override long Length => _file.Length;

        public override long Position { get => _file.Position; set => _file.Position = value; }

        public override int Read(byte[] buffer, int offset, int count) => _file.Read(buffer, offset, count);

        public override long Seek(long offset, SeekOrigin origin) => _file.Seek(offset, origin);

        public override void SetLength(long value) => _file.SetLength(value);

        public override void Flush() => _file.Flush();

        public override void Write(byte[] buffer, int offset, int count) => _file.Write(buffer, offset, count);

        protected override void Dispose(bool disposing)
        {
            _file.Dispose();
            base.Dispose(disposing);
        }
    }
}
