"""Reads and writes takes. A take is captured motion, stored as one row of joint angles for each tick.

Every number is little-endian:

    "PHTK"   version: u8   joints: u8   ticks: u16
    for each joint:  the length of its name: u8, and the name in ASCII
    for each tick:   x: i16, lift: i16 (both mm), and an angle for each joint: i16 (1/65536 turn)
    the CRC-32 of all that came before: u32

`x` is how far the hips have moved forward, and `lift` how far the lowest point is above the ground.
"""

import re
import struct
import zlib
from dataclasses import dataclass

from packs.base.findings import Finding, Refusal

MEDIA_TYPE = "application/vnd.packhouse.take"
# One minute. That is longer than any film or taunt, so one file can hold several moves to trim from.
MAX_TICKS = 3600
MAX_JOINTS = 64

_MAGIC = b"PHTK"
_VERSION = 1
_HEADER = struct.Struct("<4sBBH")
_CHECKSUM = struct.Struct("<I")
_JOINT_NAME = re.compile(rb"[A-Za-z][A-Za-z0-9_.-]{0,31}")


@dataclass(frozen=True, slots=True)
class Take:
    """The captured motion of one figure."""

    joints: tuple[str, ...]
    # For each tick: x, lift, and then an angle for each of `joints`.
    rows: tuple[tuple[int, ...], ...]


def is_take(data: bytes) -> bool:
    """Return whether the file begins like a take. Only `read_take` checks that it is complete."""
    return data.startswith(_MAGIC)


def read_take(data: bytes) -> Take:
    """Decode a take. Raises a Refusal if the file is damaged or of another version."""
    if not is_take(data) or len(data) < _HEADER.size + _CHECKSUM.size:
        raise _damaged_take("it does not start with a take's header")
    _, version, joint_count, ticks = _HEADER.unpack_from(data)
    if version != _VERSION:
        raise _damaged_take(f"it is version {version}, and this Packhouse reads version {_VERSION}")
    if not (1 <= joint_count <= MAX_JOINTS and 1 <= ticks <= MAX_TICKS):
        raise _damaged_take(
            f"it has {joint_count} joints (1 to {MAX_JOINTS} allowed) and {ticks} ticks (1 to {MAX_TICKS})"
        )

    joints, rows_start = _read_joint_names(data, joint_count)
    row_format = _row_format(joint_count)
    rows_end = rows_start + ticks * row_format.size
    expected_size = rows_end + _CHECKSUM.size
    if len(data) != expected_size:
        raise _damaged_take(f"it is {len(data):,} bytes long, and its header promises {expected_size:,}")
    (checksum,) = _CHECKSUM.unpack_from(data, rows_end)
    if checksum != zlib.crc32(data[:rows_end]):
        raise _damaged_take("its checksum does not match")

    rows = row_format.iter_unpack(data[rows_start:rows_end])
    return Take(joints, tuple(rows))


def write_take(take: Take) -> bytes:
    """Return the bytes of a take's file."""
    data = bytearray(_HEADER.pack(_MAGIC, _VERSION, len(take.joints), len(take.rows)))
    for name in take.joints:
        data.append(len(name))
        data += name.encode("ascii")
    row_format = _row_format(len(take.joints))
    for row in take.rows:
        data += row_format.pack(*row)
    data += _CHECKSUM.pack(zlib.crc32(data))
    return bytes(data)


def _row_format(joint_count: int) -> struct.Struct:
    """Return the layout of one tick's row: x, lift, and an angle for each joint."""
    return struct.Struct(f"<{2 + joint_count}h")


def _read_joint_names(data: bytes, count: int) -> tuple[tuple[str, ...], int]:
    """Return the joints' names, and the offset at which they end."""
    names: list[str] = []
    offset = _HEADER.size
    for _ in range(count):
        length = int.from_bytes(data[offset : offset + 1])
        end = offset + 1 + length
        name = data[offset + 1 : end]
        if not _JOINT_NAME.fullmatch(name) or name.decode() in names:
            raise _damaged_take(f"the name of joint {len(names) + 1} is missing, repeated or not a name")
        names.append(name.decode())
        offset = end
    return tuple(names), offset


def _damaged_take(reason: str) -> Refusal:
    return Refusal(
        Finding(
            rule="broken-take",
            found=f"The take is damaged: {reason}",
            hint="Make it again from the captured clip, with `studio import bvh FILE --out DOC`.",
        )
    )
