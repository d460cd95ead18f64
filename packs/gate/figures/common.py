"""Holds what the checks of films, skins and taunts share: where a finding points, and how it words a number."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding, pointer
from packs.base.fixed import to_nearest
from packs.base.trig import TURN
from packs.base.units import format_quantity, format_seconds
from packs.model.formula import formulas_in

# The profile's limits for one kind of document.
Limits = Mapping[str, int]


def path_of(behaviour: TimedBehaviour | None, slot: str | None = None) -> str:
    """Return the JSON Pointer to the parameter behind a slot, or else to the behaviour's block.

    With no behaviour to blame, it points at the list of blocks.
    """
    if behaviour is None:
        return "/blocks"
    if slot:
        parameter = behaviour.parameter_of(slot)
        if parameter:
            return behaviour.block.path + pointer("p", parameter)
    return behaviour.block.path


def path_of_first(behaviours: Sequence[TimedBehaviour], slot: str | None = None) -> str:
    """Return `path_of` the first of these behaviours, or the pointer to the list of blocks if there is none."""
    if not behaviours:
        return path_of(None)
    return path_of(behaviours[0], slot)


def metres(mm: int) -> str:
    """Write a length rounded up to the next centimetre, so that the amount in a hint is always enough."""
    return format_quantity(_round_up_to_ten(mm), "length")


def seconds(ticks: int) -> str:
    """Write a time in seconds, as an author may and as an approver can read: "1.5s"."""
    return format_seconds(ticks)


def degrees(angle: int) -> str:
    """Write an angle to the nearest degree: "20deg"."""
    return f"{to_nearest(angle * 360, TURN)}deg"


def percent(share: int) -> str:
    """Write a share as a percentage, rounded up to the next tenth: "2.5%"."""
    number = format_quantity(_round_up_to_ten(share) * 100, "plain")
    return f"{number}%"


def _round_up_to_ten(value: int) -> int:
    return (value + 9) // 10 * 10


def describe_moment(playback: Playback, tick: int) -> str:
    """Write a story tick as a time, and for a film also give the command that previews it.

    A film has two clocks: the document's, and the screen's, by which a preview counts.
    """
    if not playback.content.kind.has_camera:
        return seconds(tick)
    flags = f"--at {seconds(playback.screen_tick(tick))} --gore {playback.conditions.gore}"
    return f"{seconds(tick)} of story time (`preview {flags}`)"


def without_repeats(findings: Iterable[Finding]) -> list[Finding]:
    """Keep only the first finding of each rule at each path.

    The same fault shows at many ticks and in every version, and is worth telling once.
    """
    first_findings: dict[tuple[str, str | None], Finding] = {}
    for finding in findings:
        first_findings.setdefault((finding.rule, finding.path), finding)
    return list(first_findings.values())


def find_in_versions(
    versions: Iterable[Performance], find: Callable[[Performance], Iterable[Finding]]
) -> list[Finding]:
    """Call `find` on every version, and return the findings without repeats."""
    findings: list[Finding] = []
    for version in versions:
        findings += find(version)
    return without_repeats(findings)


def too_far_finding(
    behaviour: TimedBehaviour, distance: int, limit: int, *, verb: str, parameters: str
) -> Finding:
    """Return the finding for something of a skin that goes too far from its wearer.

    `verb` says what it does, such as "trails". `parameters` names what the author should lower.
    """
    return Finding(
        rule="skin-too-large",
        path=path_of(behaviour),
        found=f"{behaviour.id} {verb} {metres(distance)} from the fighter",
        allowed=f"at most {metres(limit)}",
        hint=f"Bring it in by {metres(distance - limit)}: lower its {parameters}{formula_advice(behaviour)}.",
    )


def formula_advice(behaviour: TimedBehaviour) -> str:
    """Return a sentence to end a hint with if the behaviour's block has a formula, and otherwise nothing."""
    if any(formulas_in(behaviour.block.p)):
        return ". A formula counts at its extreme, so bound it with clamp()"
    return ""
