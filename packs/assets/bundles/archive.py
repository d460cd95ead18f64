"""Unpacks a UnityFS archive: a header, a directory, and compressed blocks that join to make its files."""

import lzma
from typing import NamedTuple

import lz4.block

from packs.assets.bundles.cursor import Cursor
from packs.assets.bundles.errors import damaged, not_a_bundle, too_large, unknown_format

SIGNATURE = b"UnityFS\0"
# A phone may hold all of a bundle in memory. This is one uncompressed image of 4,096 pixels a side.
MAX_INFLATED_BYTES = 64 * 1024 * 1024
_MAX_DIRECTORY_BYTES = 1024 * 1024
_MAX_BLOCKS = 4096
_MAX_FILES = 64
_KNOWN_VERSIONS = (6, 7, 8)
_FIRST_PADDED_VERSION = 7
_PADDING = 16
_HASH_BYTES = 16

# The flags of the header. A block's flags give its compression in the same way.
_COMPRESSION_MASK = 0x3F
_DIRECTORY_WITH_BLOCKS = 0x40
_DIRECTORY_AT_END = 0x80
_BLOCKS_ARE_PADDED = 0x200
_KNOWN_FLAGS = _COMPRESSION_MASK | _DIRECTORY_WITH_BLOCKS | _DIRECTORY_AT_END | _BLOCKS_ARE_PADDED
_UNCOMPRESSED = 0
_LZMA = 1
_LZ4_METHODS = (2, 3)
_SMALLEST_LZMA_DICTIONARY = 4096
# The flag of a file that holds objects. Other files hold the raw pixels and samples that objects point into.
_SERIALIZED = 0x4


class File(NamedTuple):
    """One file inside a bundle."""

    name: str
    is_serialized: bool
    data: memoryview


class _Block(NamedTuple):
    inflated_size: int
    stored_size: int
    flags: int


def unpack_archive(data: bytes) -> list[File]:
    """Return the files of a bundle. Raises a Refusal if it is damaged, too large or in an unknown format."""
    if not data.startswith(SIGNATURE):
        raise not_a_bundle(data)
    cursor = Cursor(data, "it")
    cursor.take(len(SIGNATURE))
    version = cursor.number("I")
    if version not in _KNOWN_VERSIONS:
        raise unknown_format(f"UnityFS version {version}")
    # The versions of the player and of the editor. The one that counts is in the serialized file.
    cursor.text()
    cursor.text()
    size, stored_size, inflated_size, flags = cursor.unpack("QIII")
    _check_header(len(data), size, inflated_size, flags)
    if version >= _FIRST_PADDED_VERSION:
        cursor.align(_PADDING)

    if flags & _DIRECTORY_AT_END:
        stored_directory = Cursor(data, "it").take_at(size - stored_size, stored_size)
    else:
        stored_directory = cursor.take(stored_size)
    directory = Cursor(_inflate(stored_directory, inflated_size, flags), "its directory")
    if flags & _BLOCKS_ARE_PADDED:
        cursor.align(_PADDING)

    inflated = bytearray()
    for block in _read_blocks(directory):
        inflated += _inflate(cursor.take(block.stored_size), block.inflated_size, block.flags)
    return _read_files(directory, memoryview(inflated))


def _check_header(true_size: int, size: int, directory_size: int, flags: int) -> None:
    if true_size < size:
        raise damaged(f"it is cut off after {true_size:,} of {size:,} bytes")
    if true_size > size:
        raise damaged(f"{true_size - size:,} bytes follow its end")
    if flags & ~_KNOWN_FLAGS:
        raise unknown_format(f"its header has the flags {flags:#x}, so it may be encrypted")
    if directory_size > _MAX_DIRECTORY_BYTES:
        found = f"The bundle's directory inflates to {directory_size:,} bytes"
        raise too_large(found, f"at most {_MAX_DIRECTORY_BYTES:,} bytes")


def _read_blocks(directory: Cursor) -> list[_Block]:
    """Read the list of blocks, and check their total size before any is inflated."""
    directory.take(_HASH_BYTES)
    blocks = []
    for _ in range(directory.count("blocks", _MAX_BLOCKS)):
        blocks.append(_Block(*directory.unpack("IIH")))
    total = sum(block.inflated_size for block in blocks)
    if total > MAX_INFLATED_BYTES:
        raise too_large(f"The bundle inflates to {total:,} bytes", f"at most {MAX_INFLATED_BYTES:,} bytes")
    return blocks


def _read_files(directory: Cursor, inflated: memoryview) -> list[File]:
    """Read the list of files, and cut each out of the inflated blocks."""
    contents = Cursor(inflated, "a file in it")
    files: list[File] = []
    for _ in range(directory.count("files", _MAX_FILES)):
        offset, size, flags = directory.unpack("QQI")
        name = directory.text()
        if any(file.name == name for file in files):
            raise damaged("two files in it have one name")
        files.append(File(name, bool(flags & _SERIALIZED), contents.take_at(offset, size)))
    return files


def _inflate(stored: memoryview, size: int, flags: int) -> bytes:
    """Return a block's bytes, which must number `size`. No more than one byte beyond that is ever inflated."""
    method = flags & _COMPRESSION_MASK
    if method == _UNCOMPRESSED:
        inflated = bytes(stored)
    elif method == _LZMA:
        inflated = _inflate_lzma(stored, size)
    elif method in _LZ4_METHODS:
        inflated = _inflate_lz4(stored, size)
    else:
        raise unknown_format(f"compression method {method}")
    if len(inflated) > size:
        raise damaged(f"a block inflates past its size of {size:,} bytes")
    if len(inflated) < size:
        raise damaged(f"a block is cut off after {len(inflated):,} of {size:,} bytes")
    return inflated


def _inflate_lz4(stored: memoryview, size: int) -> bytes:
    try:
        inflated: bytes = lz4.block.decompress(stored, uncompressed_size=size + 1)
    except lz4.block.LZ4BlockError:
        raise damaged(f"a block is corrupt, or inflates past its size of {size:,} bytes") from None
    return inflated


def _inflate_lzma(stored: memoryview, size: int) -> bytes:
    """Inflate a raw LZMA stream that follows five bytes of settings."""
    cursor = Cursor(stored, "a block", byte_order="<")
    settings, dictionary_size = cursor.unpack("BI")
    # The dictionary is allocated at once, and never needs to be larger than the block.
    dictionary_size = max(min(dictionary_size, size), _SMALLEST_LZMA_DICTIONARY)
    # The first byte is (pb * 5 + lp) * 9 + lc.
    pb_and_lp, lc = divmod(settings, 9)
    pb, lp = divmod(pb_and_lp, 5)
    options = {"id": lzma.FILTER_LZMA1, "dict_size": dictionary_size, "lc": lc, "lp": lp, "pb": pb}
    try:
        decompressor = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[options])
        return decompressor.decompress(stored[cursor.position :], max_length=size + 1)
    except lzma.LZMAError:
        raise damaged("a block is corrupt") from None
