"""Writes small Unity asset bundles, and the profile and documents that use them.

An object is a dict of fields, and its type tree is made from their values: text, a list, a dict, or bytes for a number.
"""

import lzma
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import lz4.block

from packs.engine.loading import builtin_with, profile_from_json
from packs.engine.profile import Profile

# A class id, and the fields by name.
UnityObject = tuple[int, dict[str, Any]]

UNITY = "6000.0.36f1"
ANDROID, IOS = 13, 9
PLAIN, LZMA, LZ4 = 0, 1, 3
TEXTURE, SOUND, INDEX, SPRITE = 28, 83, 142, 213
CAB = "CAB-0123"
RAW_FILE = f"{CAB}.resource"
RAW_BYTES = bytes(range(64))
# Unity stores these names as offsets into a table of its own.
UNITYS_NAMES = {"first": 155, "m_Name": 427, "second": 778, "size": 795}
PLAIN_PROFILE = dict(builtin_with(()).source)
PROFILE = PLAIN_PROFILE | {
    "name": "bundled",
    "api": 2,
    "adopts": {"1.1": 2},
    "unityVersion": UNITY,
    "buildTargets": {"android": "Android", "ios": "iOS"},
}


def bundle_profile(**changes: Any) -> Profile:
    return profile_from_json(PROFILE | changes)


def listing(file: str = "hit.wav", bundle: str = "a.bundle", object: Any = "hit") -> dict[str, Any]:
    return {"file": file, "bundle": bundle, "object": object}


def number(value: int) -> bytes:
    return value.to_bytes(8, "little", signed=True)


def clip(name: str = "hit", path: str = f"archive:/{CAB}/{RAW_FILE}", offset: int = 0) -> UnityObject:
    stream = {"m_Source": path, "m_Offset": number(offset), "m_Size": number(len(RAW_BYTES))}
    return SOUND, {"m_Name": name, "m_Resource": stream}


def texture(name: str = "sign", path: str = "", width: int = 4096) -> UnityObject:
    stream = {"offset": number(0), "size": number(0), "path": path}
    return TEXTURE, {"m_Name": name, "m_Width": number(width), "m_Height": number(8), "m_StreamData": stream}


def named(class_id: int, name: str = "thing") -> UnityObject:
    return class_id, {"m_Name": name}


def bundle(*objects: UnityObject, compression: int = LZ4, **options: Any) -> bytes:
    """A whole bundle. With no objects given, it holds the sound `hit`, and the image and the sprite `sign`."""
    objects = objects or (clip(), texture(), named(SPRITE, "sign"))
    return archive({CAB: serialized(objects, **options), RAW_FILE: RAW_BYTES}, compression)


def serialized(
    objects: Sequence[UnityObject],
    *,
    unity: str = UNITY,
    target: int = ANDROID,
    version: int = 22,
    trees: bool = True,
    outside: Sequence[str] = (),
    needs: Sequence[str] = (),
) -> bytes:
    """A serialized file of these objects, each with the address `assets/ID/NAME`, and its index."""
    container = []
    for id, (_, fields) in enumerate(objects):
        address = f"assets/{id}/{fields['m_Name']}".lower()
        container.append({"first": address, "second": {"asset": {"m_PathID": number(id)}}})
    objects = [*objects, (INDEX, {"m_Name": "a", "m_Container": container, "m_Dependencies": list(needs)})]
    sample_by_class = dict(objects)

    table = unity.encode() + struct.pack("<xi?I", target, trees, len(sample_by_class))
    for class_id, fields in sample_by_class.items():
        table += struct.pack("<i?h16x", class_id, False, -1)
        if class_id == 114:
            table += bytes(16)
        if trees:
            table += _type_tree(fields, version)
    table += struct.pack("<I", len(objects))
    table += bytes(-len(table) % 4)
    values = b""
    for id, (class_id, fields) in enumerate(objects):
        value = _value(fields)
        layout = "<qQII" if version >= 22 else "<qIII"
        table += struct.pack(layout, id, len(values), len(value), list(sample_by_class).index(class_id))
        values += value
    table += struct.pack("<II", 0, len(outside))
    for path in outside:
        table += bytes(21) + path.encode() + b"\0"
    table += bytes(5)

    start = len(table) + (48 if version >= 22 else 20)
    header = struct.pack(">IIII4x", len(table), start + len(values), version, start)
    if version >= 22:
        header += struct.pack(">IQQ8x", len(table), start + len(values), start)
    return header + table + values


def archive(
    files: Mapping[str, bytes],
    compression: int = LZ4,
    *,
    version: int = 8,
    flags: int = 0,
    claimed_size: int | None = None,
) -> bytes:
    """A UnityFS archive of one block. A file whose name has no dot is marked as serialized."""
    joined = b"".join(files.values())
    block = _compress(joined, compression)
    size = len(joined) if claimed_size is None else claimed_size
    directory = struct.pack(">16xIIIHI", 1, size, len(block), compression, len(files))
    offset = 0
    for name, data in files.items():
        directory += struct.pack(">QQI", offset, len(data), 4 * ("." not in name)) + name.encode() + b"\0"
        offset += len(data)

    start = b"UnityFS\0" + struct.pack(">I", version) + b"5.x.x\0" + UNITY.encode() + b"\0"
    header_size = len(start) + 20
    body = bytes(-header_size % 16 if version >= 7 else 0)
    if not flags & 0x80:
        body += directory
    if flags & 0x200:
        body += bytes(-(header_size + len(body)) % 16)
    body += block
    if flags & 0x80:
        body += directory
    sizes = struct.pack(">QIII", header_size + len(body), len(directory), len(directory), 0x40 | flags)
    return start + sizes + body


def _compress(data: bytes, compression: int) -> bytes:
    if compression == LZ4:
        return bytes(lz4.block.compress(data, store_size=False))
    if compression == LZMA:
        with_size = lzma.compress(data, lzma.FORMAT_ALONE, preset=0)
        return with_size[:5] + with_size[13:]
    return data


def _value(value: Any) -> bytes:
    if isinstance(value, str):
        text = value.encode(errors="surrogateescape")
        return struct.pack("<I", len(text)) + text + bytes(-len(text) % 4)
    if isinstance(value, list):
        return struct.pack("<I", len(value)) + b"".join(map(_value, value))
    if isinstance(value, dict):
        return b"".join(map(_value, value.values()))
    return bytes(value)


def _nodes(name: str, value: Any, depth: int) -> Iterator[tuple[int, bool, str, int]]:
    """Each node of a value's type tree, as its depth, whether it is an array, its name and its size."""
    yield depth, False, name, len(value) if isinstance(value, bytes) else -1
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _nodes(key, inner, depth + 1)
    elif isinstance(value, str | list):
        yield depth + 1, True, "Array", -1
        yield depth + 2, False, "size", 4
        element = value[0] if isinstance(value, list) and value else b"a"
        yield from _nodes("data", "" if value == [] else element, depth + 2)


def _type_tree(fields: dict[str, Any], version: int) -> bytes:
    nodes: list[bytes] = []
    names = b""
    for depth, is_array, name, size in _nodes("Base", fields, 0):
        offset = 0x8000_0000 + UNITYS_NAMES[name] if name in UNITYS_NAMES else len(names)
        names += name.encode() + b"\0"
        node = struct.pack("<HBBIIiiI", 1, depth, is_array, 0, offset, size, len(nodes), 0x4000 * is_array)
        nodes.append(node + bytes(8 if version >= 19 else 0))
    tree = struct.pack("<II", len(nodes), len(names)) + b"".join(nodes) + names
    return tree + bytes(4 if version >= 21 else 0)
