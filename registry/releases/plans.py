"""A plan: the stages by which a release reaches everyone."""

import re
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any, NoReturn, Self

from packs.base.findings import Finding, Refusal
from packs.wire.offers import BUCKETS

MAX_STAGES = 10
MAX_STAGE_DURATION = timedelta(days=90)
MAX_LOADS = 10**9

_UNITS = {
    "d": timedelta(days=1),
    "h": timedelta(hours=1),
    "m": timedelta(minutes=1),
    "s": timedelta(seconds=1),
}
_PERCENT = r"(?P<percent>\d{1,3}(?:\.\d{1,2})?) ?%"
_STAGE = re.compile(
    rf"{_PERCENT}(?: (?:for )?(?P<time>\d{{1,7}}) ?(?P<unit>d|days?|h|hours?|m|min|minutes?|s|seconds?))?"
    r"(?: (?:and )?(?P<loads>\d{1,9}) loads?)?"
)


@dataclass(frozen=True, slots=True)
class Stage:
    # Of 10,000.
    share: int
    # How long it must have been published and not held. The last stage has no end.
    duration: timedelta = timedelta(0)
    # How many good loads phones must have reported of the release before the stage ends.
    loads: int = 0

    def __str__(self) -> str:
        words = percent(self.share)
        if self.duration:
            unit = next(name for name in "hms" if not self.duration % _UNITS[name])
            words += f" for {self.duration // _UNITS[unit]}{unit}"
        return f"{words} and {self.loads} loads" if self.loads else words


@dataclass(frozen=True, slots=True)
class Plan:
    stages: tuple[Stage, ...]

    def __post_init__(self) -> None:
        shares = [0, *(stage.share for stage in self.stages)]
        if not 1 <= len(self.stages) <= MAX_STAGES:
            _refuse(f"The plan has {len(self.stages)} stages", f"Give it 1 to {MAX_STAGES} stages.")
        if any(earlier >= later for earlier, later in pairwise(shares)):
            _refuse("A stage reaches no more phones than the one before", "Make the shares rise.")
        if self.stages[-1] != Stage(BUCKETS):
            _refuse("The plan does not end with everyone", "End it with 100%, with no time or loads.")
        for stage in self.stages[:-1]:
            if not timedelta(0) < stage.duration <= MAX_STAGE_DURATION or stage.duration % _UNITS["s"]:
                hint = f"Give it a time of whole seconds, up to {MAX_STAGE_DURATION.days} days."
                _refuse(f"The stage at {percent(stage.share)} lasts {stage.duration}", hint)
            if not 0 <= stage.loads <= MAX_LOADS:
                _refuse(f"A stage waits for {stage.loads} loads", f"Ask for 0 to {MAX_LOADS:,}.")

    def __str__(self) -> str:
        return ", ".join(map(str, self.stages))

    def stage_at(self, share: int) -> Stage:
        """The stage whose time a rollout serves. A person may have widened it to between two stages."""
        return next((stage for stage in reversed(self.stages) if stage.share <= share), self.stages[0])

    def share_after(self, share: int) -> int:
        return next((stage.share for stage in self.stages if stage.share > share), BUCKETS)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `str`: `10% for 24h, 50% for 12h and 200 loads, 100%`."""
        parts = re.split(r"[,;\n]", text.lower(), maxsplit=2 * MAX_STAGES)
        return cls(tuple(_stage(" ".join(part.split())) for part in parts if part.strip()))

    def to_json(self) -> list[dict[str, int]]:
        return [
            {"share": stage.share, "seconds": int(stage.duration.total_seconds()), "loads": stage.loads}
            for stage in self.stages
        ]

    @classmethod
    def from_json(cls, stages: Any) -> Self:
        return cls(tuple(Stage(s["share"], timedelta(seconds=s["seconds"]), s["loads"]) for s in stages))


def percent(share: int) -> str:
    return f"{share / 100:g}%"


def _stage(text: str) -> Stage:
    match = _STAGE.fullmatch(text.removeprefix("then ").replace("everyone", "100%"))
    if not match:
        _refuse(f"{text[:80]!r} is not a stage", "Write each stage as a share and a time, and end with 100%.")
    duration = int(match["time"]) * _UNITS[match["unit"][0]] if match["time"] else timedelta(0)
    return Stage(int(Decimal(match["percent"]) * 100), duration, int(match["loads"] or 0))


def _refuse(found: str, hint: str) -> NoReturn:
    allowed = "such as: 10% for 24h, 50% for 12h and 200 loads, 100%"
    raise Refusal(Finding(rule="bad-plan", found=found, allowed=allowed, hint=hint))


DEFAULT_PLAN = Plan((Stage(BUCKETS // 10, timedelta(hours=24)), Stage(BUCKETS)))
