"""Work on a map is bounded by a count of steps, not by a clock, so a verdict is the same on any machine."""

from packs.base.findings import Finding, Refusal

# About twenty seconds of one core. A map of ordinary blocks at the cost budget takes a tenth of it for each run.
STEPS = 20_000_000


class TooComplex(Refusal):
    pass


class Budget:
    def __init__(self, steps: int = STEPS) -> None:
        self.steps = steps
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self.steps:
            raise TooComplex(
                Finding(
                    rule="map-too-complex",
                    path="/blocks",
                    found="The map is too intricate to model",
                    allowed=f"at most {self.steps:,} steps of work",
                    hint="Merge solids that touch, remove blocks piled on one spot, and shorten the longest "
                    "slopes, paths and chains of doors.",
                )
            )
