"""A film's three gore levels: each is authored, they differ only in looks, and `low` has no blood."""

from collections.abc import Iterator, Mapping

from packs.analysis.extreme_draws import at_extreme
from packs.animation.performance import Performance
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.engine.specs import GoreLevel
from packs.gate.figures.common import metres, once_each, path_of
from packs.gate.figures.variants import has_value_by_gore
from packs.gate.report import Check, Row
from packs.model.content import Content

Levels = Mapping[GoreLevel, Performance]
# Shapes that nobody takes for blood, whatever their colour.
_EMBLEMS = ("star", "heart", "note", "ring")
# Any darker and a red is black.
_DARKEST_RED = 0x40


def check_authored(content: Content, levels: Levels) -> Check:
    own = {
        level: [part.id for part in content.blocks if level in part.gore or has_value_by_gore(part.p)]
        for level in levels
    }
    findings = [_not_authored(level) for level in levels if not own[level]]
    findings += once_each(_left_still(levels))
    rows = [{"level": level, "ownBlocks": len(own[level])} for level in levels]
    return Check.of("gore-levels", "Each gore level needs something written for it.", findings, rows)


def _not_authored(level: GoreLevel) -> Finding:
    return Finding(
        rule="gore-not-authored",
        path="/blocks",
        found=f"No block or value is written for the gore level {level}",
        hint=f'Add a look block with "gore": ["{level}"], such as {"a burst of stars" if level == "low" else "blood"}, '
        'or give a look parameter a value for each level: {"gore": {"low": ..., "medium": ..., "extreme": ...}}.',
    )


def _left_still(levels: Levels) -> Iterator[Finding]:
    moved = {
        level: {each.cast.actor_of(cue): cue for cue, _ in each.cast.motions}
        for level, each in levels.items()
    }
    for level, movers in moved.items():
        for others in moved.values():
            for actor, cue in others.items():
                if actor not in movers:
                    yield Finding(
                        rule="gore-not-authored",
                        path=cue.part.path + "/gore",
                        found=f"At {level} gore nothing moves {actor}",
                        hint=f'Add "{level}" to the gore list of {cue.id}, or give {actor} a take for that level.',
                    )


def check_parity(content: Content, levels: Levels) -> Check:
    """Players with different settings share a match, so the film must leave all their games in one state."""
    (first_level, first), *others = levels.items()
    findings: list[Finding] = []
    for level, other in others:
        apart = f"at {first_level} gore and at {level}"
        findings += (
            [_mistimed(other, apart)] if _timing(other) != _timing(first) else _parted(first, other, apart)
        )
    if any(content.having("condition")) or any(content.having("variance")):
        weakest, best = (
            Performance(at_extreme(content, end), first.showing.conditions) for end in ("low", "high")
        )
        findings += _parted(weakest, best, "from one phone to the next")
    rows: list[Row] = [
        {"level": level, "ticks": each.showing.playing_length} for level, each in levels.items()
    ]
    summary = "The length, the marks and where survivors end must be the same for every player."
    return Check.of("gore-parity", summary, once_each(findings), rows)


def _timing(film: Performance) -> object:
    return film.showing.playing_length, [(cue.id, cue.slots) for cue in film.showing.cues("mark")]


def _mistimed(film: Performance, apart: str) -> Finding:
    clocks = film.showing.cues("running-time")
    return Finding(
        rule="gore-length",
        path=path_of(clocks[0]) if clocks else "/blocks",
        found=f"The film's length or its marks differ {apart}",
        hint="Give the length, the slow motion and the marks one value for all gore levels.",
    )


def _parted(one: Performance, other: Performance, apart: str) -> Iterator[Finding]:
    for actor in one.cast.actors.values():
        survives = actor.role == "killer" or one.cast.cues("settle", actor.id)
        if not (survives and actor.id in other.cast.actors):
            continue
        here, there = (each.cast.body(actor.id, each.showing.length) for each in (one, other))
        if (here.pose.x, here.facing) != (there.pose.x, there.facing):
            how = (
                f"by {metres(abs(here.pose.x - there.pose.x))}"
                if here.facing == there.facing
                else "in facing"
            )
            cue = _unshared_motion(one, other, actor.id)
            yield Finding(
                rule="gore-online-state",
                path=path_of(cue) if cue else "/blocks",
                found=f"Where {actor.id} ends differs {how} {apart}, and play goes on from there",
                hint=f'Make the takes of {actor.id} end with the same "x" and "turned" for every player.',
            )


def _unshared_motion(one: Performance, other: Performance, actor: str) -> TimedBehaviour | None:
    ours, theirs = (each.cast.cues("motion", actor) for each in (one, other))
    for cues, twins in ((theirs, ours), (ours, theirs)):
        for cue in cues:
            if not any(
                (twin.id, twin.slots, twin.window) == (cue.id, cue.slots, cue.window) for twin in twins
            ):
                return cue
    return None


def check_low(low: Performance) -> Check:
    sprays = [
        cue
        for cue in low.showing.cues("particles")
        if cue.changing.keys() & {"count", "rate"} or cue.slots["count"] or cue.slots["rate"]
    ]
    bloody = [cue for cue in sprays if cue.slots["blood"]]
    findings = [
        Finding(
            rule="blood-at-low",
            path=path_of(cue),
            found=f"{cue.id} {'cuts off a limb' if cue.behaviour == 'sever' else 'sprays blood'} at low gore",
            hint=f'Give {cue.id} the list "gore": ["medium", "extreme"], beside its "type".',
        )
        for cue in (*bloody, *low.showing.cues("sever"))
    ]
    findings += (finding for cue in sprays if cue not in bloody for finding in _red_spray(cue))
    summary = "Low gore may have no blood, no spray of its colour and no cut limb."
    return Check.of("no-blood-at-low", summary, findings)


def _red_spray(cue: TimedBehaviour) -> Iterator[Finding]:
    """What floats up is embers or smoke, and so is what only fades to red and does not fall."""
    slots = cue.slots
    seen = ("colour", "endColour") if slots["gravity"] else ("colour",)
    red = next((slot for slot in seen if slots[slot] and _is_blood_red(slots[slot])), None)
    if red and slots["shape"] not in _EMBLEMS and slots["gravity"] >= 0:
        yield Finding(
            rule="blood-at-low",
            path=path_of(cue, red),
            found=f"{cue.id} sprays {slots[red][:7]} at low gore, which looks like blood",
            hint=f'Give {cue.id} another colour, such as "#ffd166", or the shape "star" or "heart", or the list '
            '"gore": ["medium", "extreme"] beside its "type".',
        )


def _is_blood_red(colour: str) -> bool:
    """Not so pale as to be pink, nor so yellow as to be orange. A colour that is wholly clear is none."""
    red, green, blue, alpha = bytes.fromhex(colour[1:])
    return alpha > 0 and red >= _DARKEST_RED and 3 * max(green, blue) <= red and 6 * (green - blue) <= red


def unjudged_looks(low: Performance) -> Check:
    """No rule tells a red ribbon from a wound, or reads a picture, so the report leaves the rest to a person."""
    effects = [
        cue.id
        for name in ("particles", "trail")
        for cue in low.showing.cues(name)
        if not cue.slots.get("blood")
    ]
    summary = (
        "Whether anything else at low gore looks like blood is not checked: watch the preview at low gore."
    )
    if effects:
        summary += f" Its particles and trails: {listed(effects)}."
    return Check("looks-like-blood", "not checked", summary)
