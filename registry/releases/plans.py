"""Rollout plans: the stages by which a release reaches its phones, and their text and JSON forms."""

import re
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any, NoReturn, Self

import humanize

from packs.base.findings import Finding, Refusal
from packs.wire.offers import BUCKETS

MAX_STAGES = 10
MAX_STAGE_DURATION = timedelta(days=90)
MAX_LOADS = 10**9

_SHARE_PER_PERCENT = BUCKETS // 100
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
    """One stage of a rollout: the share of phones that it reaches, and what must happen before it ends."""

    # Out of 10,000 phones.
    share: int
    # How long it must have been published and not held. The last stage has no end.
    duration: timedelta = timedelta(0)
    # How many good loads phones must have reported of the release before the stage ends.
    loads: int = 0

    def __str__(self) -> str:
        text = format_share(self.share)
        if self.duration:
            text += f" for {_format_duration(self.duration)}"
        if self.loads:
            text += f" and {self.loads} loads"
        return text


@dataclass(frozen=True, slots=True)
class Plan:
    """The stages of a rollout. Creating a plan that is not valid raises `Refusal`."""

    stages: tuple[Stage, ...]

    def __post_init__(self) -> None:
        shares = [0, *(stage.share for stage in self.stages)]
        if not 1 <= len(self.stages) <= MAX_STAGES:
            _refuse(f"The plan has {len(self.stages)} stages", f"Give it 1 to {MAX_STAGES} stages.")
        for earlier, later in pairwise(shares):
            if later <= earlier:
                _refuse("A stage reaches no more phones than the one before", "Make the shares rise.")
        if self.final_share > BUCKETS:
            _refuse(f"No stage can reach {format_share(self.final_share)} of phones", "End it with 100%.")
        if self.stages[-1] != Stage(self.final_share):
            _refuse("The plan's last stage has a time or loads", "End it with 100%, with no time or loads.")
        for stage in self.stages[:-1]:
            _check_duration_and_loads(stage)

    def __str__(self) -> str:
        return ", ".join(map(str, self.stages))

    @property
    def final_share(self) -> int:
        """Return the share of the last stage. If that is not everyone, the release is an experiment."""
        return self.stages[-1].share

    def refuse_experiment(self) -> None:
        """Raise `Refusal` if the plan stops short of everyone. Call it for a release that has no end."""
        if self.final_share < BUCKETS:
            hint = "End it with 100%. Only a release that was asked for with `--until` may stop short."
            _refuse("The plan does not end with everyone", hint)

    def stage_at(self, share: int) -> Stage:
        """Return the stage that a rollout with this share is in.

        A person may have widened it to a share between two stages. It is then in the earlier of the two.
        """
        for stage in reversed(self.stages):
            if stage.share <= share:
                return stage
        return self.stages[0]

    def share_after(self, share: int) -> int:
        """Return the share of the first stage that reaches more phones than `share`, or else the last."""
        for stage in self.stages:
            if stage.share > share:
                return stage.share
        return self.final_share

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a plan such as `10% for 24h, 50% for 12h and 200 loads, 100%`. This is the inverse of `str`."""
        stages = []
        for stage_text in re.split(r"[,;\n]", text.lower(), maxsplit=2 * MAX_STAGES):
            words = stage_text.split()
            if words:
                stages.append(_parse_stage(" ".join(words)))
        return cls(tuple(stages))

    def to_json(self) -> list[dict[str, int]]:
        """Return the plan in the form that `Release.plan` stores."""
        stored = []
        for stage in self.stages:
            seconds = int(stage.duration.total_seconds())
            stored.append({"share": stage.share, "seconds": seconds, "loads": stage.loads})
        return stored

    @classmethod
    def from_json(cls, stored: Any) -> Self:
        """Read a plan from the form that `Release.plan` stores."""
        stages = []
        for stage in stored:
            duration = timedelta(seconds=stage["seconds"])
            stages.append(Stage(stage["share"], duration, stage["loads"]))
        return cls(tuple(stages))


def format_share(share: int) -> str:
    """Format a share of 10,000 as a percentage: 250 is "2.5%"."""
    return f"{share / _SHARE_PER_PERCENT:g}%"


def _format_duration(duration: timedelta) -> str:
    """Format a duration in hours, minutes or seconds, using the largest unit that gives a whole number."""
    for unit in ("h", "m"):
        count, remainder = divmod(duration, _UNITS[unit])
        if not remainder:
            return f"{count}{unit}"
    return f"{duration // _UNITS['s']}s"


def _parse_stage(text: str) -> Stage:
    """Read one stage from lower-case text with single spaces. Raises `Refusal` if it is not a stage."""
    match = _STAGE.fullmatch(text.removeprefix("then ").replace("everyone", "100%"))
    if not match:
        _refuse(f"{text[:80]!r} is not a stage", "Write each stage as a share and a time, and end with 100%.")
    share = int(Decimal(match["percent"]) * _SHARE_PER_PERCENT)
    duration = timedelta(0)
    if match["time"]:
        unit_letter = match["unit"][0]
        duration = int(match["time"]) * _UNITS[unit_letter]
    loads = int(match["loads"] or 0)
    return Stage(share, duration, loads)


def _check_duration_and_loads(stage: Stage) -> None:
    """Raise `Refusal` if a stage before the last has a duration or a number of loads that is not allowed."""
    is_in_range = timedelta(0) < stage.duration <= MAX_STAGE_DURATION
    is_whole_seconds = stage.duration.microseconds == 0
    if not is_in_range or not is_whole_seconds:
        hint = f"Give it a time of whole seconds, up to {MAX_STAGE_DURATION.days} days."
        length = "has no time"
        if stage.duration:
            length = f"lasts {humanize.precisedelta(stage.duration, suppress=['months', 'years'])}"
        _refuse(f"The stage at {format_share(stage.share)} {length}", hint)
    if not 0 <= stage.loads <= MAX_LOADS:
        _refuse(f"A stage waits for {stage.loads} loads", f"Ask for 0 to {MAX_LOADS:,}.")


def _refuse(found: str, hint: str) -> NoReturn:
    """Raise the `Refusal` for a bad plan, with an example of a good one."""
    allowed = "such as: 10% for 24h, 50% for 12h and 200 loads, 100%"
    raise Refusal(Finding(rule="bad-plan", found=found, allowed=allowed, hint=hint))


DEFAULT_PLAN = Plan((Stage(BUCKETS // 10, timedelta(hours=24)), Stage(BUCKETS)))
