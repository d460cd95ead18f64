"""Reads the numbers, flags and file names that Tiled's layers, objects and tiles have in common."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from packs.base.hints import quoted
from packs.importers.tiled.files import TiledJson

_MAX_NUMBER = 1e9


def to_number(value: Any) -> float:
    """Return the value as a finite number of a sensible size. Raises ValueError."""
    with suppress(TypeError, ValueError):
        number = float(value)
        if abs(number) < _MAX_NUMBER:
            return number
    raise ValueError(f"{quoted(value)} is not a usable number")


def read_number(fields: TiledJson, key: str, default: float = 0) -> float:
    """Return a field as `to_number` does, or the default if it is missing."""
    return to_number(fields.get(key, default))


def read_flag(fields: TiledJson, key: str, *, default: bool = False) -> bool:
    """Return a field that is true or false in JSON, and "1" or "0" in XML."""
    return fields.get(key, default) in (True, "1", "true")


def resolve_link(folder: Path, relative_path: str) -> Path:
    """Return the full path of a file that a file in this folder names. The name may have Windows backslashes."""
    return (folder / relative_path.replace("\\", "/")).resolve()
