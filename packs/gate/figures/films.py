"""The checks of a film, each at all three gore levels."""

from collections.abc import Iterator

from packs.base.findings import Finding
from packs.base.wording import listed
from packs.engine.specs import GORE_LEVELS
from packs.gate.figures.attachments import attachment_findings
from packs.gate.figures.common import metres, once_each, path_of, percent, seconds
from packs.gate.figures.flashes import check_flashes
from packs.gate.figures.gore import Levels, check_authored, check_low, check_parity
from packs.gate.figures.posing import out_of_frame, stretched_bones
from packs.gate.report import Check, Row
from packs.model.content import Content
from packs.sim.figures.performance import Performance
from packs.sim.figures.rig import builtin_name, rig_of
from packs.sim.figures.showing import Conditions


def film_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    levels = _levels(content, formulas=formulas)
    limits = content.profile.section("limits")["film"]
    basics = _check_cast(levels["low"]), _check_length(levels["low"], limits["ticks"])
    yield from basics
    if any(check.findings for check in basics):
        yield Check(
            "film", "not checked", "The other checks need a killer, a victim and a length within the cap."
        )
        return
    yield check_authored(content, levels)
    yield check_parity(levels)
    yield check_low(levels["low"])
    loose = once_each(finding for each in levels.values() for finding in attachment_findings(each))
    yield Check.of("attachments", "Every prop must show something, and be somewhere.", loose)
    yield _check_arenas(content, levels)
    strays = once_each(finding for each in levels.values() for finding in out_of_frame(each))
    yield Check.of("framing", "The head and hips of each of the cast must stay in the picture.", strays)
    stretched = once_each(
        finding for each in levels.values() for finding in stretched_bones(each, limits["stretch"])
    )
    yield Check.of("bones", f"No bone may stretch by more than {percent(limits['stretch'])}.", stretched)
    yield check_flashes((each.showing, each.showing.story_ticks) for each in levels.values())


def _levels(content: Content, *, formulas: bool) -> Levels:
    return {gore: Performance(content, Conditions(gore=gore, formulas=formulas)) for gore in GORE_LEVELS}


def _check_cast(film: Performance) -> Check:
    findings = []
    for role in ("killer", "victim"):
        cues = [cue for cue in film.showing.cues("actor") if cue.slots["role"] == role]
        if len(cues) != 1:
            findings.append(
                Finding(
                    rule="film-cast",
                    path=path_of(cues[1], "role") if cues else "/blocks",
                    found=f"The cast has {len(cues)} with the role {role}",
                    allowed="exactly one",
                    hint=f'Give {cues[1].id} the role "extra".'
                    if cues
                    else f'Add a cast member with "role": "{role}".',
                )
            )
    return Check.of("cast", f"The cast: {listed(cue.id for cue in film.showing.cues('actor'))}.", findings)


def _check_length(film: Performance, most: int) -> Check:
    ticks = max(film.showing.length, film.showing.playing_length)
    clocks = film.showing.cues("running-time")
    long = Finding(
        rule="film-too-long",
        path=path_of(clocks[0], "length") if clocks else "/blocks",
        found=f"With its slow motion the film lasts {seconds(ticks)}",
        allowed=f"at most {seconds(most)}",
        hint=f"Take {seconds(ticks - most)} off its length, or use less slow motion.",
    )
    return Check.of(
        "length", f"{seconds(ticks)}, of {seconds(most)} allowed.", [long] if ticks > most else []
    )


def arenas_with_room(content: Content, levels: Levels | None = None) -> dict[str, bool]:
    """For each of the profile's arenas, whether the cast has room in it at every gore level."""
    width, height = _room_taken(levels or _levels(content, formulas=True))
    arenas = rig_of(content.profile).arenas
    return {name: width <= wide and height <= high for name, (wide, high) in arenas.items()}


def _room_taken(levels: Levels) -> tuple[int, int]:
    extents = [each.camera.extent for each in levels.values()]
    return max(e.right for e in extents) - min(e.left for e in extents), max(e.top for e in extents)


def _check_arenas(content: Content, levels: Levels) -> Check:
    width, height = _room_taken(levels)
    arenas, fits = rig_of(content.profile).arenas, levels["low"].showing.cues("arena-fit")
    roomy = arenas_with_room(content, levels)
    needs = f"The cast takes up {metres(width)} by {metres(height)}"
    claimed = [(builtin_name(row["arena"]), row["plays"]) for cue in fits for row in cue.slots["arenas"]]
    path, findings = path_of(fits[0], "arenas") if fits else "/blocks", []
    if missing := [name for name in arenas if name not in dict(claimed)]:
        wanted = ", ".join(
            f'{{"arena": "builtin:{name}", "plays": {str(roomy[name]).lower()}}}' for name in missing
        )
        where = f"Add to the arenas of {fits[0].id}" if fits else 'Add a film.fit block whose "arenas" are'
        found = f"The film has no row for: {listed(missing)}"
        findings.append(Finding(rule="arena-row-missing", path=path, found=found, hint=f"{where}: {wanted}."))
    for index, (name, plays) in enumerate(claimed):
        if plays and not roomy.get(name, True):
            findings.append(
                Finding(
                    rule="arena-too-small",
                    path=f"{path}/{index}",
                    found=f"{needs}, which the arena {name} does not have",
                    allowed=" by ".join(map(metres, arenas[name])),
                    hint='Set "plays": false in this row, or keep the cast closer together and lower.',
                )
            )
    if not missing and not any(plays for _, plays in claimed):
        fitting = [name for name in arenas if roomy[name]]
        hint = (
            f'Set "plays": true for {listed(fitting)}.'
            if fitting
            else "Keep the cast closer together and lower."
        )
        findings.append(
            Finding(rule="fits-no-arena", path=path, found="The film plays in no arena", hint=hint)
        )
    rows: list[Row] = [
        {"arena": name, "fits": roomy[name], "plays": (name, True) in claimed} for name in arenas
    ]
    return Check.of("arenas", f"{needs}.", findings, rows)
