"""Checks that a film has a row for each arena, plays in at least one, and has room in those that it claims."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.rig import builtin_name
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.common import metres, path_of_first
from packs.gate.figures.exits import exit_ticks
from packs.gate.report import Check, Row

_SHRINK_ADVICE = "keep the cast closer together and lower"


class _Claim(NamedTuple):
    """One row of a film's `film.fit`: whether it says that it plays in an arena."""

    arena: str
    plays: bool


def arenas_with_room(versions: Sequence[Performance]) -> dict[str, bool]:
    """Return, for each of the profile's arenas, whether the cast has room in it in every version."""
    width, height = _room_taken(versions)
    has_room = {}
    for name, (arena_width, arena_height) in versions[0].playback.rig.arenas.items():
        has_room[name] = width <= arena_width and height <= arena_height
    return has_room


def check_arenas(versions: Sequence[Performance]) -> Check:
    """Check the arenas that a film claims against the room that its cast takes up."""
    playback = versions[0].playback
    has_room = arenas_with_room(versions)
    claims = _read_claims(playback)
    path = path_of_first(playback.timed_behaviours("arena-fit"), "arenas")
    room_needed = f"The cast takes up {_format_size(_room_taken(versions))}"

    too_small = [name for name, fits in has_room.items() if not fits]
    summary = f"{room_needed}."
    if too_small:
        summary = f"{room_needed}, which is too much for {listed(too_small)}."

    findings = []
    arenas_with_rows = {claim.arena for claim in claims}
    missing = [name for name in has_room if name not in arenas_with_rows]
    if missing:
        summary += f" It has no row for {listed(missing)}."
        findings.append(_missing_rows_finding(missing, claims, has_room, path))
    elif not any(claim.plays for claim in claims):
        summary += " It plays in no arena."
        findings.append(_no_arena_finding(has_room, path))
    for index, claim in enumerate(claims):
        if claim.plays and claim.arena in too_small:
            findings.append(
                Finding(
                    rule="arena-too-small",
                    path=f"{path}/{index}",
                    found=f"{room_needed}, which the arena {claim.arena} does not have",
                    allowed=_format_size(playback.rig.arenas[claim.arena]),
                    hint=f'Set "plays": false in this row, or {_SHRINK_ADVICE}.',
                )
            )

    rows: list[Row] = []
    for name, fits in has_room.items():
        rows.append({"arena": name, "fits": fits, "plays": _Claim(name, plays=True) in claims})
    return Check.of("arenas", summary, findings, rows)


def _room_taken(versions: Sequence[Performance]) -> tuple[int, int]:
    """Return the width and the height that hold the cast in every version."""
    extents = [film.camera.extent_with_exits(exit_ticks(film)) for film in versions]
    left = min(extent.left for extent in extents)
    right = max(extent.right for extent in extents)
    top = max(extent.top for extent in extents)
    return right - left, top


def _read_claims(playback: Playback) -> list[_Claim]:
    """Return the rows of the film's `film.fit` block, or none if it has no such block."""
    fits = playback.timed_behaviours("arena-fit")
    if not fits:
        return []
    return [_Claim(builtin_name(row["arena"]), row["plays"]) for row in fits[0].slots["arenas"]]


def _missing_rows_finding(
    missing: Sequence[str], claims: Sequence[_Claim], has_room: Mapping[str, bool], path: str
) -> Finding:
    """Return the finding for arenas that have no row. Its hint holds the rows to paste in."""
    rows = ", ".join(json.dumps({"arena": f"builtin:{name}", "plays": has_room[name]}) for name in missing)
    if claims:
        hint = f"Add these rows: {rows}."
    else:
        hint = f'Add a film.fit block whose "arenas" are: {rows}.'
    found = f"The film has no row for: {listed(missing)}"
    return Finding(rule="arena-row-missing", path=path, found=found, hint=hint)


def _no_arena_finding(has_room: Mapping[str, bool], path: str) -> Finding:
    """Return the finding for a film whose rows all say that it does not play."""
    large_enough = [name for name, fits in has_room.items() if fits]
    if large_enough:
        hint = f'Set "plays": true for {listed(large_enough)}.'
    else:
        hint = f"To fit one, {_SHRINK_ADVICE}."
    return Finding(rule="fits-no-arena", path=path, found="The film plays in no arena", hint=hint)


def _format_size(size: tuple[int, int]) -> str:
    width, height = size
    return f"{metres(width)} by {metres(height)}"
