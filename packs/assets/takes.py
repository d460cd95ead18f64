"""Takes: captured motion, as one row of quantised joint angles a tick.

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
# A minute: longer than any film or taunt, so that one file can hold several to trim from.
MAX_TICKS = 3600
MAX_JOINTS = 64

_MAGIC = b"PHTK"
_VERSION = 1
_HEADER = struct.Struct("<4sBBH")
_CHECKSUM = struct.Struct("<I")
_NAME = re.compile(rb"[A-Za-z][A-Za-z0-9_.-]{0,31}")


@dataclass(frozen=True, slots=True)
class Take:
    joints: tuple[str, ...]
    # For each tick: x, lift, and then an angle for each of `joints`.
    rows: tuple[tuple[int, ...], ...]


def is_take(data: bytes) -> bool:
    """Whether the file claims to be a take. Only `read_take` can say that it is a whole one."""
    return data.startswith(_MAGIC)


def read_take(data: bytes) -> Take:
    if not is_take(data) or len(data) < _HEADER.size + _CHECKSUM.size:
        raise _broken("it does not start with a take's header")
    _, version, joint_count, ticks = _HEADER.unpack_from(data)
    if version != _VERSION:
        raise _broken(f"it is version {version}, and this Packhouse reads version {_VERSION}")
    if not (1 <= joint_count <= MAX_JOINTS and 1 <= ticks <= MAX_TICKS):
        raise _broken(
            f"it has {joint_count} joints (1 to {MAX_JOINTS} allowed) and {ticks} ticks (1 to {MAX_TICKS})"
        )
    joints, start = _read_names(data, joint_count)
    row = _row(joint_count)
    end = start + ticks * row.size
    if len(data) != end + _CHECKSUM.size:
        raise _broken(f"it is {len(data):,} bytes long, and its header promises {end + _CHECKSUM.size:,}")
    if _CHECKSUM.unpack_from(data, end)[0] != zlib.crc32(data[:end]):
        raise _broken("its checksum does not match")
    return Take(joints, tuple(row.iter_unpack(data[start:end])))


def write_take(take: Take) -> bytes:
    row = _row(len(take.joints))
    body = b"".join(
        [
            _HEADER.pack(_MAGIC, _VERSION, len(take.joints), len(take.rows)),
            *(bytes([len(name)]) + name.encode("ascii") for name in take.joints),
            *(row.pack(*values) for values in take.rows),
        ]
    )
    return body + _CHECKSUM.pack(zlib.crc32(body))


def _row(joint_count: int) -> struct.Struct:
    return struct.Struct(f"<{2 + joint_count}h")


def _read_names(data: bytes, count: int) -> tuple[tuple[str, ...], int]:
    """The joints' names, and the offset at which they end."""
    names: list[str] = []
    offset = _HEADER.size
    for _ in range(count):
        end = offset + 1 + int.from_bytes(data[offset : offset + 1])
        name = data[offset + 1 : end]
        if not _NAME.fullmatch(name) or name.decode() in names:
            raise _broken(f"the name of joint {len(names) + 1} is missing, repeated or not a name")
        names.append(name.decode())
        offset = end
    return tuple(names), offset


def _broken(reason: str) -> Refusal:
    return Refusal(
        Finding(
            rule="broken-take",
            found=f"The take is damaged: {reason}",
            hint="Make it again from the captured clip, with `studio import bvh FILE --out DOC`.",
        )
    )
