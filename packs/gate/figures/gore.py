"""A film's three gore levels: each is authored, they differ only in looks, and `low` has no blood."""

from collections.abc import Iterator, Mapping
from typing import Any

from packs.base.findings import Finding
from packs.engine.specs import GoreLevel
from packs.gate.figures.common import last_mover, metres, once_each, path_of, seconds
from packs.gate.report import Check
from packs.model.content import Content
from packs.model.document import ByGore
from packs.sim.figures.performance import Performance

Levels = Mapping[GoreLevel, Performance]


def check_authored(content: Content, levels: Levels) -> Check:
    own = {
        level: [part.id for part in content.parts if level in part.gore or _by_gore(part.p)]
        for level in levels
    }
    findings = [_not_authored(level) for level in levels if not own[level]]
    findings += once_each(_left_still(levels))
    rows = [{"level": level, "ownBlocks": len(own[level])} for level in levels]
    return Check.of("gore-levels", "Each gore level needs something written for it.", findings, rows)


def _by_gore(value: Any) -> bool:
    if isinstance(value, Mapping | tuple):
        return any(map(_by_gore, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, ByGore)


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


def check_parity(levels: Levels) -> Check:
    """Players at different levels share a match, so the film must leave all their games in one state."""
    (first_level, first), *others = levels.items()
    ticks, findings = first.showing.playing_length, []
    for level, other in others:
        if _timing(other) != _timing(first):
            lengths = f"{seconds(ticks)} at {first_level} gore and {seconds(other.showing.playing_length)} at {level}"
            clock = next(iter(other.showing.cues("running-time")), None)
            findings.append(
                Finding(
                    rule="gore-length",
                    path=path_of(clock) if clock else "/blocks",
                    found=f"It plays for {lengths}, or its marks differ",
                    hint="Give the length, the slow motion and the marks one value for all gore levels.",
                )
            )
        else:
            findings += _parted(first_level, first, level, other)
    rows = [{"level": level, "ticks": each.showing.playing_length} for level, each in levels.items()]
    summary = f"It plays for {seconds(ticks)}. The length, the marks and where survivors end must not vary."
    return Check.of("gore-parity", summary, once_each(findings), rows)


def _timing(performance: Performance) -> object:
    return performance.showing.playing_length, [
        (cue.id, cue.slots) for cue in performance.showing.cues("mark")
    ]


def _parted(
    first_level: GoreLevel, first: Performance, level: GoreLevel, other: Performance
) -> Iterator[Finding]:
    end = first.showing.length
    for actor in first.cast.actors.values():
        if actor.id not in other.cast.actors or not (
            actor.role == "killer" or first.cast.cues("settle", actor.id)
        ):
            continue
        one, two = first.cast.body(actor.id, end), other.cast.body(actor.id, end)
        if (one.pose.x, one.facing) != (two.pose.x, two.facing):
            own = (
                c
                for each in (other, first)
                for c, _ in each.cast.motions
                if each.cast.actor_of(c) == actor.id
            )
            cue = next(
                (c for c in own if c.part.gore or _by_gore(c.part.p)), last_mover(other, actor.id, end)
            )
            how = (
                f"{metres(abs(one.pose.x - two.pose.x))} from where"
                if one.facing == two.facing
                else "facing away from how"
            )
            yield Finding(
                rule="gore-online-state",
                path=path_of(cue) if cue else "/blocks",
                found=f"At {level} gore {actor.id} ends {how} they do at {first_level}, and play goes on from there",
                hint=f'Make the takes of {actor.id} end with the same "x" and "turned" at every level.',
            )


def check_low(low: Performance) -> Check:
    sprays = [cue for cue in low.showing.cues("particles") if cue.slots["blood"]]
    bloody = [
        cue
        for cue in sprays
        if cue.changing.keys() & {"count", "rate"} or cue.slots["count"] or cue.slots["rate"]
    ]
    findings = [
        Finding(
            rule="blood-at-low",
            path=path_of(cue),
            found=f"{cue.id} {'cuts off a limb' if cue.behaviour == 'sever' else 'sprays blood'} at low gore",
            hint=f'Give {cue.id} the list "gore": ["medium", "extreme"], beside its "type".',
        )
        for cue in (*bloody, *low.showing.cues("sever"))
    ]
    return Check.of("no-blood-at-low", "Low gore may have no blood and no cuts.", findings)
