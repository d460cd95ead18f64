"""What a fuzzer needs to know of the code that it tries."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    """`run` takes one input. A Refusal or a WireError is a right answer, and any other exception is a fault."""

    run: Callable[[bytes], object]
    # The inputs from which atheris starts.
    seeds: Callable[[], Iterable[bytes]] = tuple
    # Makes whole inputs in place of atheris, for code that is too slow to follow branch by branch.
    invent: Callable[[Random], bytes] | None = None
    # An input that takes more CPU seconds than this has hung.
    patience: int = 5


def files(*patterns: str) -> list[bytes]:
    found = (file for pattern in patterns for file in sorted(ROOT.glob(pattern)))
    return [file.read_bytes() for file in found if file.is_file()]


def shipped_documents() -> list[bytes]:
    return files("examples/*s/*.json", "packs/engine/builtin/templates/*/*.json")
