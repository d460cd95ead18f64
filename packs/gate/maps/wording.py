"""Lengths, times and places as they appear in a map's findings."""

from collections.abc import Iterable
from itertools import islice

from packs.base.findings import Finding
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND, format_quantity
from packs.runtime.maps.definition import Spawn

# One fault repeated across a large map would bury the others.
_MAX_FINDINGS = 20


def metres(length: int) -> str:
    return format_quantity(length, "length")


def seconds(ticks: int) -> str:
    hundredths = 100 * ticks // TICKS_PER_SECOND
    return f"{hundredths // 100}.{hundredths % 100:02}".rstrip("0").rstrip(".") + "s"


def percent(share: int) -> str:
    return f"{share * 100 // PLAIN_ONE}%"


def point(x: int, y: int) -> str:
    return f'["{metres(x)}", "{metres(y)}"]'


def spawn_at(spawn: Spawn) -> str:
    return f"{spawn.name} at ({metres(spawn.x)}, {metres(spawn.y)})"


def first_of(findings: Iterable[Finding]) -> list[Finding]:
    return list(islice(findings, _MAX_FINDINGS))
