"""A film has a row for each arena, plays in at least one, and has room in those that it claims."""

import json
from collections.abc import Iterator, Mapping, Sequence

from packs.animation.performance import Performance
from packs.animation.rig import builtin_name
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.common import metres, path_of
from packs.gate.figures.exits import exits
from packs.gate.report import Check, Row

_SHRINK = "keep the cast closer together and lower"


def arenas_with_room(versions: Sequence[Performance]) -> dict[str, bool]:
    """For each of the profile's arenas, whether the cast has room in it in every version."""
    (width, height), arenas = _room_taken(versions), versions[0].showing.rig.arenas
    return {name: width <= wide and height <= high for name, (wide, high) in arenas.items()}


def _room_taken(versions: Sequence[Performance]) -> tuple[int, int]:
    extents = [each.camera.extent_with_exits(exits(each)) for each in versions]
    return max(e.right for e in extents) - min(e.left for e in extents), max(e.top for e in extents)


def check_arenas(versions: Sequence[Performance]) -> Check:
    showing, roomy = versions[0].showing, arenas_with_room(versions)
    fit = next(iter(showing.cues("arena-fit")), None)
    path = path_of(fit, "arenas") if fit else "/blocks"
    claims = [(builtin_name(row["arena"]), row["plays"]) for row in (fit.slots["arenas"] if fit else ())]
    needs = f"The cast takes up {' by '.join(map(metres, _room_taken(versions)))}"
    findings = list(_unsaid(claims, roomy, path))
    findings += (
        Finding(
            rule="arena-too-small",
            path=f"{path}/{index}",
            found=f"{needs}, which the arena {name} does not have",
            allowed=" by ".join(map(metres, showing.rig.arenas[name])),
            hint=f'Set "plays": false in this row, or {_SHRINK}.',
        )
        for index, (name, plays) in enumerate(claims)
        if plays and not roomy.get(name, True)
    )
    rows: list[Row] = [
        {"arena": name, "fits": fits, "plays": (name, True) in claims} for name, fits in roomy.items()
    ]
    cramped = [name for name, fits in roomy.items() if not fits]
    summary = f"{needs}, which is too much for {listed(cramped)}." if cramped else f"{needs}."
    if unsaid := [name for name in roomy if name not in dict(claims)]:
        summary += f" It has no row for {listed(unsaid)}."
    elif not any(plays for _, plays in claims):
        summary += " It plays in no arena."
    return Check.of("arenas", summary, findings, rows)


def _unsaid(claims: Sequence[tuple[str, bool]], roomy: Mapping[str, bool], path: str) -> Iterator[Finding]:
    if missing := [name for name in roomy if name not in dict(claims)]:
        rows = ", ".join(json.dumps({"arena": f"builtin:{name}", "plays": roomy[name]}) for name in missing)
        where = "Add these rows" if claims else 'Add a film.fit block whose "arenas" are'
        found = f"The film has no row for: {listed(missing)}"
        yield Finding(rule="arena-row-missing", path=path, found=found, hint=f"{where}: {rows}.")
    elif not any(plays for _, plays in claims):
        fitting = [name for name, fits in roomy.items() if fits]
        hint = f'Set "plays": true for {listed(fitting)}.' if fitting else f"To fit one, {_SHRINK}."
        yield Finding(rule="fits-no-arena", path=path, found="The film plays in no arena", hint=hint)
