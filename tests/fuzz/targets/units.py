"""A quantity that parses is written in a form that parses to the same value."""

from contextlib import suppress

from packs.base.findings import Refusal
from packs.base.units import UNITS, format_quantity, parse_quantity, suffixes
from tests.fuzz.target import Target

TRACED = ("packs.base.units",)


def run(data: bytes) -> None:
    values = {}
    for unit in UNITS:
        with suppress(Refusal):
            values[unit] = parse_quantity(data.decode(errors="replace"), unit)
    for unit, value in values.items():
        try:
            assert parse_quantity(format_quantity(value, unit), unit) == value
        except Refusal as refusal:
            raise AssertionError("What we wrote was refused") from refusal


TARGET = Target(
    run=run, seeds=lambda: [f"-1.25e2{suffix}".encode() for unit in UNITS for suffix in suffixes(unit)]
)
