"""What the checks of films, skins and taunts share: where a finding points, and how it words a number."""

from collections.abc import Iterable, Iterator

from packs.base.findings import Finding, pointer
from packs.base.fixed import to_nearest
from packs.base.trig import TURN
from packs.base.units import format_quantity
from packs.sim.figures.cues import Cue
from packs.sim.figures.performance import Performance


def path_of(cue: Cue, slot: str | None = None) -> str:
    parameter = cue.parameter(slot) if slot else None
    return cue.part.path + (pointer("p", parameter) if parameter else "")


def metres(mm: int) -> str:
    """To the next centimetre, so that a hint's amount is always enough."""
    return format_quantity(-(-mm // 10) * 10, "length")


def seconds(ticks: int) -> str:
    return format_quantity(ticks, "time")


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


def last_mover(performance: Performance, actor: str, tick: int) -> Cue | None:
    """The motion that has the last word on a figure at this tick."""
    cast = performance.cast
    begun = [cue for cue, motion in cast.motions if motion.start <= tick and cast.actor_of(cue) == actor]
    return begun[-1] if begun else None
