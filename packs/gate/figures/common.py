"""What the checks of films, skins and taunts share: where a finding points, and how it words a number."""

from collections.abc import Iterable, Iterator, Mapping

from packs.animation.playback import Playback
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding, pointer
from packs.base.fixed import to_nearest
from packs.base.trig import TURN
from packs.base.units import format_quantity
from packs.model.formula import formulas_in

# The profile's limits for one kind of document.
Limits = Mapping[str, int]


def path_of(cue: TimedBehaviour, slot: str | None = None) -> str:
    parameter = cue.parameter(slot) if slot else None
    return cue.part.path + (pointer("p", parameter) if parameter else "")


def metres(mm: int) -> str:
    """To the next centimetre, so that a hint's amount is always enough."""
    return format_quantity(-(-mm // 10) * 10, "length")


def seconds(ticks: int) -> str:
    return format_quantity(ticks, "time")


def moment(showing: Playback, tick: int) -> str:
    """A film has two clocks: the document's, and the screen's, by which a preview counts."""
    if showing.content.document.kind != "film":
        return seconds(tick)
    flags = f"--at {seconds(showing.on_screen(tick))} --gore {showing.conditions.gore}"
    return f"{seconds(tick)} of story time (`preview {flags}`)"


def degrees(angle: int) -> str:
    return f"{to_nearest(angle * 360, TURN)}deg"


def percent(share: int) -> str:
    return f"{format_quantity(-(-share // 10) * 1000, 'plain')}%"


def once_each(findings: Iterable[Finding]) -> Iterator[Finding]:
    """The same fault shows at many ticks and in every version, and is told at the first."""
    told = set()
    for finding in findings:
        if (finding.rule, finding.path) not in told:
            told.add((finding.rule, finding.path))
            yield finding


def too_far(cue: TimedBehaviour, does: str, far: int, limit: int, parameters: str) -> Finding:
    return Finding(
        rule="skin-too-large",
        path=path_of(cue),
        found=f"{cue.id} {does} {metres(far)} from the fighter",
        allowed=f"at most {metres(limit)}",
        hint=f"Bring it in by {metres(far - limit)}: lower its {parameters}{formula_note(cue)}.",
    )


def formula_note(cue: TimedBehaviour) -> str:
    return (
        ". A formula counts at its extreme, so bound it with clamp()" if any(formulas_in(cue.part.p)) else ""
    )
