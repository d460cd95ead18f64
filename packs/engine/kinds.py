"""The kinds of document, and what sets each apart.

Code asks a kind for a trait, and does not compare its name. Where kinds need different code, the gate, previews and
playtests each keep a table with a row for every kind.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Kind = Literal["map", "film", "skin", "taunt", "data"]


@dataclass(frozen=True, slots=True, kw_only=True)
class KindSpec:
    """What is true of every document of one kind."""

    name: Kind
    # What a sentence calls one: "a kill film".
    noun: str
    # Where `studio init` expects its documents.
    folder: str
    # The template that `studio new` starts from.
    default_template: str
    # Fighters play a match in it, so its blocks can change play.
    has_match: bool = False
    # It is seen through a camera of its own, with a killer and a victim in the picture.
    has_camera: bool = False
    # A fighter wears it, so it follows what that fighter does and has no length of its own.
    has_wearer: bool = False
    # It is authored at each gore level, even if none of its blocks names one.
    varies_by_gore: bool = False
    # Its blocks are tables that the game reads. Nothing in it runs, or differs from phone to phone.
    has_tables: bool = False


KINDS: Mapping[Kind, KindSpec] = {
    "map": KindSpec(name="map", noun="a map", folder="maps", default_template="arena", has_match=True),
    "film": KindSpec(
        name="film",
        noun="a kill film",
        folder="films",
        default_template="basic",
        has_camera=True,
        varies_by_gore=True,
    ),
    "skin": KindSpec(name="skin", noun="a skin", folder="skins", default_template="basic", has_wearer=True),
    "taunt": KindSpec(name="taunt", noun="a taunt", folder="taunts", default_template="basic"),
    "data": KindSpec(
        name="data", noun="game data", folder="data", default_template="weapons", has_tables=True
    ),
}
