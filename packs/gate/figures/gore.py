"""Checks a film's three gore levels: each is authored, they differ only in looks, and `low` has no blood."""

from collections.abc import Iterator, Mapping

from packs.analysis.content_facts import (
    has_value_by_gore,
)
from packs.analysis.extreme_draws import at_extreme
from packs.animation.performance import Performance
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.engine.specs import GoreLevel
from packs.gate.figures.common import metres, path_of, path_of_first, without_repeats
from packs.gate.figures.exits import survives
from packs.gate.report import Check, Row
from packs.model.content import Content

# The film as it plays at each gore level.
Levels = Mapping[GoreLevel, Performance]
# Shapes that nobody takes for blood, whatever their colour.
_HARMLESS_SHAPES = ("star", "heart", "note", "ring")
# Any darker, and a red looks black.
_DARKEST_RED = 0x40


def check_gore_levels(content: Content, levels: Levels) -> Check:
    """Check that each level has something written for it, and that whoever moves at one level moves at all."""
    findings = []
    rows: list[Row] = []
    for level in levels:
        own_blocks = [block for block in content.blocks if level in block.gore or has_value_by_gore(block.p)]
        rows.append({"level": level, "ownBlocks": len(own_blocks)})
        if not own_blocks:
            findings.append(_level_not_authored_finding(level))
    findings += without_repeats(_find_actors_left_still(levels))
    return Check.of("gore-levels", "Each gore level needs something written for it.", findings, rows)


def _level_not_authored_finding(level: GoreLevel) -> Finding:
    """Return the finding for a gore level that has no block or value of its own."""
    example = "blood"
    if level == "low":
        example = "a burst of stars"
    return Finding(
        rule="gore-not-authored",
        path="/blocks",
        found=f"No block or value is written for the gore level {level}",
        hint=f'Add a look block with "gore": ["{level}"], such as {example}, '
        'or give a look parameter a value for each level: {"gore": {"low": ..., "medium": ..., "extreme": ...}}.',
    )


def _find_actors_left_still(levels: Levels) -> Iterator[Finding]:
    """Yield a finding for each actor that has a motion at one gore level and none at another."""
    motions_by_level = {level: _last_motion_by_actor(film) for level, film in levels.items()}
    for level, own_motions in motions_by_level.items():
        for other_motions in motions_by_level.values():
            for actor_id, motion in other_motions.items():
                if actor_id in own_motions:
                    continue
                yield Finding(
                    rule="gore-not-authored",
                    path=motion.block.path + "/gore",
                    found=f"At {level} gore nothing moves {actor_id}",
                    hint=f'Add "{level}" to the gore list of {motion.id}, or give {actor_id} a take for that level.',
                )


def _last_motion_by_actor(film: Performance) -> dict[str, TimedBehaviour]:
    return {film.cast.actor_of(behaviour): behaviour for behaviour, _ in film.cast.motions}


def check_gore_parity(content: Content, levels: Levels) -> Check:
    """Check that the length, the marks and where survivors end are the same at every level and on every phone.

    Players with different settings share a match, so the film must leave all their games in one state.
    """
    first_level, *other_levels = levels
    first = levels[first_level]
    findings: list[Finding] = []
    for level in other_levels:
        other = levels[level]
        compared = f"at {first_level} gore and at {level}"
        if _length_and_marks(other) != _length_and_marks(first):
            findings.append(_different_timing_finding(other, compared))
        else:
            findings += _find_different_endings(first, other, compared)
    if any(content.having("condition")) or any(content.having("variance")):
        weakest = Performance(at_extreme(content, "low"), first.playback.conditions)
        best = Performance(at_extreme(content, "high"), first.playback.conditions)
        findings += _find_different_endings(weakest, best, "from one phone to the next")
    rows: list[Row] = []
    for level, film in levels.items():
        rows.append({"level": level, "ticks": film.playback.screen_length})
    summary = "The length, the marks and where survivors end must be the same for every player."
    return Check.of("gore-parity", summary, without_repeats(findings), rows)


def _length_and_marks(film: Performance) -> tuple[int, list[tuple[str, Slots]]]:
    """Return the length on screen, and each mark's id and slots, to compare with another version's."""
    marks = [(mark.id, mark.slots) for mark in film.playback.timed_behaviours("mark")]
    return film.playback.screen_length, marks


def _different_timing_finding(film: Performance, compared: str) -> Finding:
    """Return the finding for two gore levels whose length or marks differ. `compared` names the two."""
    return Finding(
        rule="gore-length",
        path=path_of_first(film.playback.timed_behaviours("running-time")),
        found=f"The film's length or its marks differ {compared}",
        hint="Give the length, the slow motion and the marks one value for all gore levels.",
    )


def _find_different_endings(first: Performance, second: Performance, compared: str) -> Iterator[Finding]:
    """Yield a finding for each survivor whose last place or facing differs between two versions.

    `compared` names the two versions, for the message.
    """
    for actor_id in first.cast.actors:
        if not survives(first, actor_id) or actor_id not in second.cast.actors:
            continue
        first_body = first.cast.body(actor_id, first.playback.length)
        second_body = second.cast.body(actor_id, second.playback.length)
        gap = abs(first_body.pose.x - second_body.pose.x)
        if first_body.facing != second_body.facing:
            difference = "in facing"
        elif gap:
            difference = f"by {metres(gap)}"
        else:
            continue
        to_blame = _motion_not_in(second, first, actor_id) or _motion_not_in(first, second, actor_id)
        yield Finding(
            rule="gore-online-state",
            path=path_of(to_blame),
            found=f"Where {actor_id} ends differs {difference} {compared}, and play goes on from there",
            hint=f'Make the takes of {actor_id} end with the same "x" and "turned" for every player.',
        )


def _motion_not_in(film: Performance, other: Performance, actor_id: str) -> TimedBehaviour | None:
    """Return the actor's first motion in `film` that the `other` version lacks, or plays differently."""
    other_motions = other.cast.behaviours_of(actor_id, "motion")
    played_in_other = [(motion.id, motion.slots, motion.window) for motion in other_motions]
    for motion in film.cast.behaviours_of(actor_id, "motion"):
        if (motion.id, motion.slots, motion.window) not in played_in_other:
            return motion
    return None


def check_no_blood_at_low(low: Performance) -> Check:
    """Check that the film at low gore has no blood, no cut limb, and no particles that look like blood."""
    emitters = list(filter(_may_emit, low.playback.timed_behaviours("particles")))
    findings = []
    for emitter in emitters:
        if emitter.slots["blood"]:
            findings.append(_gore_at_low_finding(emitter, "sprays blood"))
    for cut in low.playback.timed_behaviours("sever"):
        findings.append(_gore_at_low_finding(cut, "cuts off a limb"))
    for emitter in emitters:
        if not emitter.slots["blood"]:
            findings += _find_red_spray(emitter)
    summary = "Low gore may have no blood, no spray of its colour and no cut limb."
    return Check.of("no-blood-at-low", summary, findings)


def _may_emit(emitter: TimedBehaviour) -> bool:
    """Return whether an emitter's count or rate is above zero, or is a formula that could be."""
    return any(emitter.slots[slot] or slot in emitter.formula_slots for slot in ("count", "rate"))


def _gore_at_low_finding(behaviour: TimedBehaviour, action: str) -> Finding:
    """Return the finding for a block that must be kept out of low gore. `action` says what it does."""
    return Finding(
        rule="blood-at-low",
        path=path_of(behaviour),
        found=f"{behaviour.id} {action} at low gore",
        hint=f'Give {behaviour.id} the list "gore": ["medium", "extreme"], beside its "type".',
    )


def _find_red_spray(emitter: TimedBehaviour) -> Iterator[Finding]:
    """Yield a finding if an emitter's particles are not declared as blood, but look like it.

    What floats up is embers or smoke. So is what only fades to red and does not fall.
    """
    slots = emitter.slots
    if slots["shape"] in _HARMLESS_SHAPES or slots["gravity"] < 0:
        return
    colour_slots = ["colour"]
    if slots["gravity"]:
        colour_slots.append("endColour")
    for slot in colour_slots:
        colour = slots[slot]
        if colour and _is_blood_red(colour):
            yield Finding(
                rule="blood-at-low",
                path=path_of(emitter, slot),
                found=f"{emitter.id} sprays {colour[:7]} at low gore, which looks like blood",
                hint=f'Give {emitter.id} another colour, such as "#ffd166", or the shape "star" or "heart", '
                'or the list "gore": ["medium", "extreme"] beside its "type".',
            )
            return


def _is_blood_red(colour: str) -> bool:
    """Return whether a colour is a red that is not wholly clear, nearly black, pink or orange."""
    red, green, blue, alpha = bytes.fromhex(colour[1:])
    if alpha == 0 or red < _DARKEST_RED:
        return False
    is_pink = 3 * max(green, blue) > red
    is_orange = 6 * (green - blue) > red
    return not is_pink and not is_orange


def looks_like_blood_notice(low: Performance) -> Check:
    """Return a check that is always "not checked", and that names the effects for a reviewer to watch.

    No rule tells a red ribbon from a wound, or reads a picture, so the report leaves that to a person.
    """
    effect_ids = []
    for name in ("particles", "trail"):
        for effect in low.playback.timed_behaviours(name):
            if not effect.slots.get("blood"):
                effect_ids.append(effect.id)
    summary = (
        "Whether anything else at low gore looks like blood is not checked: watch the preview at low gore."
    )
    if effect_ids:
        summary += f" Its particles and trails: {listed(effect_ids)}."
    return Check("looks-like-blood", "not checked", summary)
