"""The tile numbers of a layer, in each of Tiled's encodings."""

import base64
import struct
import zlib
from collections.abc import Iterator

import zstandard

from packs.importers.tiled.files import Raw

_BYTES_PER_CELL = 4
# Tells zlib to take either its own header or gzip's.
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def cell_count(layer: Raw) -> int:
    return sum(abs(int(chunk["width"]) * int(chunk["height"])) for chunk in _chunks(layer))


def filled_cells(layer: Raw) -> Iterator[tuple[int, int, int]]:
    """Column, row and tile number. Raises ValueError, in words that follow the layer's name."""
    for chunk in _chunks(layer):
        width, height = int(chunk["width"]), int(chunk["height"])
        if min(width, height) < 0:
            raise ValueError("has a negative size")
        numbers = _numbers(chunk["data"], layer.get("compression", ""), width * height)
        if len(numbers) != width * height:
            raise ValueError(f"does not hold the {width} by {height} tiles that it declares")
        left, top = int(chunk.get("x", 0)), int(chunk.get("y", 0))
        for index, number in enumerate(numbers):
            if number:
                yield left + index % width, top + index // width, number


def _chunks(layer: Raw) -> list[Raw]:
    chunks: list[Raw] = layer.get("chunks", [layer])
    return chunks


def _numbers(data: str | list[int | str], compression: str, count: int) -> list[int]:
    if not isinstance(data, str):
        return [int(number) for number in data]
    try:
        # One cell more than is due shows that there is too much, without inflating all of it.
        packed = _inflate(base64.b64decode(data), compression, (count + 1) * _BYTES_PER_CELL)
        return [number for (number,) in struct.iter_unpack("<I", packed)]
    except (ValueError, struct.error, zlib.error, zstandard.ZstdError) as error:
        raise ValueError(f"has tile data that cannot be decoded ({error})") from None


def _inflate(data: bytes, compression: str, limit: int) -> bytes:
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, limit)
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(data).read(limit)
    if compression:
        raise ValueError(f"the compression {compression!r} is unknown")
    return data
