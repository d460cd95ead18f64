"""The checks of a skin, in everything that its wearer does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packs.animation.performance import Performance
from packs.animation.playback import Conditions, Playback
from packs.animation.rig import builtin_name, rig_of
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.attachments import attachment_findings
from packs.gate.figures.common import once_each, path_of
from packs.gate.figures.detail import check_detail
from packs.gate.figures.extremes import with_formulas_at
from packs.gate.figures.flashes import check_flashes
from packs.gate.figures.footprint import check_cover, check_hiding, check_size
from packs.gate.figures.skin_outlines import moments_of
from packs.gate.figures.variants import conditions_of
from packs.gate.report import Check
from packs.model.content import Content
from packs.model.formula import formulas_in
from packs.runtime.values import TimedInput

# Flashes are counted over the first seconds, and by formulas also deep into a match with the wearer hard pressed.
_WATCHED_TICKS, _LATE_TICK = 360, 1_800_000
_HARD_PRESSED = {"health": 1, "streak": 100}


def skin_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    limits = content.profile.section("limits")["skin"]
    largest = _worn(with_formulas_at(content, "high") if formulas else content)
    faintest = _worn(with_formulas_at(content, "low") if formulas else content)
    findings = [finding for each in largest for finding in attachment_findings(each)]
    findings += (finding for each in largest for finding in _unfitting(each.showing))
    yield Check.of(
        "attachments", "Art must show something, and a film must suit the item.", once_each(findings)
    )
    yield _check_reads(content)
    detail = check_detail(largest, limits)
    yield detail
    if detail.findings:
        yield Check("footprint", "not checked", "Size, hiding and cover are measured once the detail passes.")
    else:
        moments = moments_of(largest)
        yield check_size(moments, largest, limits)
        yield check_hiding(moments, faintest, limits)
        yield check_cover(moments, limits)
    yield check_flashes(_watched(content, formulas=formulas))


def _activities(content: Content, *, formulas: bool) -> list[Conditions]:
    names = rig_of(content.profile).wearer.activities
    return [
        replace(each, activity=name) for each in conditions_of(content, formulas=formulas) for name in names
    ]


def _worn(content: Content) -> list[Performance]:
    return [Performance(content, each) for each in _activities(content, formulas=False)]


def _watched(content: Content, *, formulas: bool) -> Iterator[tuple[Playback, Sequence[int]]]:
    late = range(_LATE_TICK, _LATE_TICK + _WATCHED_TICKS)
    for conditions in _activities(content, formulas=formulas):
        yield Playback(content, conditions), range(_WATCHED_TICKS)
        if formulas and any(any(formulas_in(part.p)) for part in content.blocks):
            yield Playback(content, replace(conditions, wearer=_HARD_PRESSED)), late


def _unfitting(showing: Playback) -> Iterator[Finding]:
    links = showing.cues("film-link")
    for cue in links:
        if cue.slots["film"]:
            yield from _wrong_film(showing, cue)
        elif not cue.part.behaviour("premium") and not any(
            c.slots["film"] for c in links if c.part.behaviour("premium")
        ):
            hint = f'Give {cue.id} a "film", such as "film/my-film", and run `studio pin DOC film/my-film`.'
            yield Finding(
                rule="attachment-kind", path=path_of(cue), found=f"{cue.id} has no film to play", hint=hint
            )
    for cue in showing.cues("premium"):
        if cue.slots["ammo"] and not showing.shoots:
            guns = listed(f"builtin:{name}" for name, model in showing.rig.models.items() if model.shoots)
            yield Finding(
                rule="attachment-kind",
                path=path_of(cue, "ammo"),
                found=f"{cue.id} has ammo, but the skin dresses {builtin_name(showing.weapon) or 'no weapon'}",
                allowed=guns,
                hint='Remove "ammo", or make the item a weapon that shoots.',
            )
    items = {cue.id for cue in showing.cues("wearable") if not cue.slots["weapon"]}
    for cue in showing.cues("anchor"):
        if cue.slots["on"] in items:
            found = f"{cue.id} is on the tip of {cue.slots['on']}, which is not a weapon"
            yield Finding(
                rule="attachment-kind",
                path=path_of(cue, "on"),
                found=found,
                hint='Replace "on" with a "joint".',
            )


def _wrong_film(showing: Playback, cue: TimedBehaviour) -> Iterator[Finding]:
    item, path = cue.slots["film"], path_of(cue, "film")
    film = showing.content.deps.get(item)
    if film is None or film.document.kind != "film":
        hint = "Name a film, and pin it with `studio pin DOC film/ID`."
        yield Finding(rule="attachment-kind", path=path, found=f"{item} is not a pinned film", hint=hint)
        return
    shown = Playback(film, Conditions())
    killers = {each.id for each in shown.cues("actor") if each.slots["role"] == "killer"}
    held = [each.slots["model"] for each in shown.cues("attachment") if each.anchor["on"] in killers]
    if showing.weapon and showing.weapon not in held:
        yield Finding(
            rule="attachment-kind",
            path=path,
            found=f"The skin dresses {showing.weapon}, and the killer in {item} never holds one",
            hint=f'Give the killer "weapon": "{showing.weapon}" and run `studio pin --update`, or attach another film.',
        )


def _check_reads(content: Content) -> Check:
    """A game's profile may offer a skin more than the rig lists as the wearer's own. Reading that is refused."""
    wearer = rig_of(content.profile).wearer
    activities, inputs = wearer.activities, wearer.inputs
    own = [*inputs, "always", *activities, *(event for each in activities.values() for event in each.events)]
    findings = []
    for part in content.blocks:
        read = [
            i.name for formula in formulas_in(part.p) for i in formula.inputs if not isinstance(i, TimedInput)
        ]
        if window := part.behaviour("window"):
            read += [
                value for value in (window.slots["during"], window.slots["event"]) if isinstance(value, str)
            ]
        if foreign := [name for name in dict.fromkeys(read) if name not in own]:
            findings.append(
                Finding(
                    rule="skin-reads-others",
                    path=part.path,
                    found=f"{part.id} reads {listed(foreign)}, which is not its wearer's own state",
                    allowed=listed(own),
                    hint=f"Drive {part.id} by one of: {listed(inputs)}.",
                )
            )
    return Check.of("reads-only-wearer", "It may read nothing of another player.", findings)
