using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Packhouse.Play.Figures
{
    /// <summary>Captured motion, with one row for each tick. Joints that the rig lacks are ignored. Threads may share it.</summary>
    /// <remarks>The format is described in <c>packs/assets/takes.py</c>. The pack's SHA-256 makes the file's own checksum needless here.</remarks>
    internal sealed class Take : IMotionSource
    {
        private const int Version = 1;
        private const int HeaderSize = 8;
        private const int ChecksumSize = 4;
        private const int MaxTicks = 3600;
        private const int MaxFileSize = 1 << 20;

        // A row holds x, the lift, and then the angles.
        private const int LiftColumn = 1;
        private const int FirstAngleColumn = 2;

        private readonly short[] _cells;
        private readonly int _rowSize;
        private readonly int[] _columnOfJoint;
        private readonly JointSet _joints;

        private Take(byte[] file, Rig rig)
        {
            bool hasHeader = file.Length >= HeaderSize && Encoding.ASCII.GetString(file, 0, 4) == "PHTK" && file[4] == Version;
            Malformed.Unless(hasHeader, $"it is not a take of version {Version}");
            int ticks = BinaryPrimitives.ReadUInt16LittleEndian(file.AsSpan(6));
            Malformed.Unless(ticks is > 0 and <= MaxTicks, "the take has too few or too many ticks");
            Length = ticks - 1;
            _rowSize = FirstAngleColumn + file[5];
            _columnOfJoint = new int[rig.Joints.Length];

            int offset = HeaderSize;
            for (int column = FirstAngleColumn; column < _rowSize; column++)
            {
                Malformed.Unless(offset < file.Length && offset + file[offset] < file.Length, "the take is cut short");
                if (rig.FindJoint(Encoding.ASCII.GetString(file, offset + 1, file[offset])) is RigJoint joint)
                {
                    _columnOfJoint[joint.Index] = column;
                    _joints = _joints.With(joint.Index);
                }

                offset += 1 + file[offset];
            }

            _cells = new short[ticks * _rowSize];
            Malformed.Unless(file.Length == offset + sizeof(short) * _cells.Length + ChecksumSize, "the take is not as long as its header says");
            for (int cell = 0; cell < _cells.Length; cell++)
            {
                _cells[cell] = BinaryPrimitives.ReadInt16LittleEndian(file.AsSpan(offset + sizeof(short) * cell));
            }
        }

        public long Length { get; }

        /// <summary>Reads every take that a pack's motions play at any gore level, by the asset's name.</summary>
        public static Dictionary<string, Take> ReadAll(Content content) =>
            content.Having("motion")
                .SelectMany(motion => motion.Slots["take"].AtEachGore())
                .Where(take => !take.IsNone)
                .Select(take => take.Text)
                .Distinct()
                .ToDictionary(name => name, name => Malformed.Within(name, () => Read(content.Pack.Assets[name], content.Profile.Rig)));

        public long XAt(long time)
        {
            long share = Locate(time, out int row, out int nextRow);
            return Between(row, nextRow, share);
        }

        public void Sample(long time, Channels channels)
        {
            long share = Locate(time, out int row, out int nextRow);
            for (int joint = 0; joint < _columnOfJoint.Length; joint++)
            {
                int column = _columnOfJoint[joint];
                channels.Angles[joint] = Angles.Blend(_cells[row + column], _cells[nextRow + column], share);
            }

            channels.Joints = _joints;
            channels.X = Between(row, nextRow, share);
            channels.Lift = Math.Max(Between(row + LiftColumn, nextRow + LiftColumn, share), 0);
            channels.HasLift = true;
            channels.IsTurned = false;
        }

        private static Take Read(PackAsset asset, Rig rig)
        {
            Malformed.Unless(asset.Size <= MaxFileSize, "it is too large to be a take");
            try
            {
                return new Take(asset.ReadAllBytes(), rig);
            }
            catch (IOException error)
            {
                throw Malformed.Because($"the take cannot be read: {error.Message}");
            }
        }

        /// <summary>Finds the first cell of the rows on each side of a time, and returns the share of the way. The last row holds.</summary>
        private long Locate(long time, out int row, out int nextRow)
        {
            long tick = time / Shares.Whole;
            row = (int)Math.Min(tick, Length) * _rowSize;
            nextRow = (int)Math.Min(tick + 1, Length) * _rowSize;
            return time % Shares.Whole;
        }

        private long Between(int cell, int nextCell, long share) => _cells[cell] + Shares.ScaleBy(_cells[nextCell] - _cells[cell], share);
    }
}
