"""Reads the tile numbers of a tile layer, in each of Tiled's encodings."""

import base64
import struct
import zlib
from collections.abc import Iterator

import zstandard

from packs.importers.tiled.files import TiledJson

_BYTES_PER_CELL = 4
# Tells zlib to accept either its own header or gzip's.
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def has_cells(layer: TiledJson) -> bool:
    """Return whether the layer has any chunk or any data."""
    data = layer.get("data")
    if isinstance(data, str):
        data = data.strip()
    return bool(layer.get("chunks") or data)


def count_cells(layer: TiledJson) -> int:
    """Return how many cells the layer declares, without decoding them."""
    count = 0
    for chunk in _chunks(layer):
        count += abs(int(chunk["width"]) * int(chunk["height"]))
    return count


def read_filled_cells(layer: TiledJson) -> Iterator[tuple[int, int, int]]:
    """Yield the column, the row and the tile number of each cell that is not empty.

    Raises ValueError, with a message that is written to follow the layer's name.
    """
    for chunk in _chunks(layer):
        width = int(chunk["width"])
        height = int(chunk["height"])
        if width < 0 or height < 0:
            raise ValueError("has a negative size")
        tile_numbers = _decode_tile_numbers(chunk["data"], layer.get("compression", ""), width * height)
        if len(tile_numbers) != width * height:
            raise ValueError(f"does not hold the {width} by {height} tiles that it declares")
        left = int(chunk.get("x", 0))
        top = int(chunk.get("y", 0))
        for index, tile_number in enumerate(tile_numbers):
            if tile_number != 0:
                row, column = divmod(index, width)
                yield left + column, top + row, tile_number


def _chunks(layer: TiledJson) -> list[TiledJson]:
    """Return the rectangles of cells in a layer. Only an infinite map has more than the layer itself."""
    chunks: list[TiledJson] = layer.get("chunks", [layer])
    return chunks


def _decode_tile_numbers(data: str | list[int | str], compression: str, cell_count: int) -> list[int]:
    """Return the tile numbers in a list, or in base64 text that may be compressed."""
    if not isinstance(data, str):
        return [int(number) for number in data]
    # One cell more than expected shows that there is too much data, without decompressing all of it.
    max_bytes = (cell_count + 1) * _BYTES_PER_CELL
    try:
        packed = _decompress(base64.b64decode(data), compression, max_bytes)
        return [number for (number,) in struct.iter_unpack("<I", packed)]
    except (ValueError, struct.error, zlib.error, zstandard.ZstdError) as error:
        raise ValueError(f"has tile data that cannot be decoded ({error})") from None


def _decompress(data: bytes, compression: str, max_bytes: int) -> bytes:
    if not compression:
        return data
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, max_bytes)
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(data).read(max_bytes)
    raise ValueError(f"the compression {compression!r} is unknown")
