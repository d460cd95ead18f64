"""Lengths, times and places as they appear in a map's findings."""

from collections.abc import Iterable
from itertools import islice

from packs.base.findings import Finding
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND, format_quantity
from packs.runtime.maps.definition import Spawn

_MAX_FINDINGS = 20


def metres(length: int) -> str:
    """Return a length in millimetres as an author writes it: "1.5m"."""
    return format_quantity(length, "length")


def seconds(ticks: int) -> str:
    """Return a time in seconds, rounded down to at most two decimals: "0.13s"."""
    whole, hundredths = divmod(100 * ticks // TICKS_PER_SECOND, 100)
    number = f"{whole}.{hundredths:02}".rstrip("0").rstrip(".")
    return f"{number}s"


def percent(share: int) -> str:
    """Return a share in 1/10000 as a whole percentage, rounded down."""
    return f"{share * 100 // PLAIN_ONE}%"


def point(x: int, y: int) -> str:
    """Return a point as it is written in a document: ["1m", "2m"]."""
    return f'["{metres(x)}", "{metres(y)}"]'


def spawn_at(spawn: Spawn) -> str:
    """Return a spawn's name with its position: "spawns[0] at (1m, 2m)"."""
    return f"{spawn.name} at ({metres(spawn.x)}, {metres(spawn.y)})"


def first_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return only the first findings, since one fault repeated across a large map would bury the others."""
    return list(islice(findings, _MAX_FINDINGS))
