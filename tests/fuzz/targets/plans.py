"""A rollout plan that parses is the same plan once it has been shown, or stored."""

from packs.base.findings import Refusal
from registry.releases.plans import Plan
from tests.fuzz.target import Target

TRACED = ("registry.releases.plans",)
_SEEDS = (
    b"10% for 24h, 50% for 12h and 200 loads, 100%",
    b"0.25 % 90 minutes; then 99.99% 2d 1 load\neveryone",
)


def run(data: bytes) -> None:
    plan = Plan.parse(data.decode(errors="replace"))
    try:
        assert Plan.parse(str(plan)) == Plan.from_json(plan.to_json()) == plan
    except Refusal as refusal:
        raise AssertionError("What we wrote was refused") from refusal


TARGET = Target(run=run, seeds=lambda: _SEEDS)
