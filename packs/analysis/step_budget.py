"""The limit on the work that a map may take.

Work is counted in steps, and not by a clock, so that a verdict is the same on any machine.
"""

from packs.base.findings import Finding, Refusal

# About twenty seconds of one core. One run on a map of ordinary blocks at the cost budget takes a tenth of it.
MAX_STEPS = 20_000_000


class TooComplex(Refusal):
    """A map needs more steps of work than its budget allows."""


class Budget:
    """Counts the steps of work that have been spent, and stops the work at a limit."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.steps = steps
        self.spent = 0
        self._separate: dict[str, Budget] = {}

    def separate(self, name: str) -> "Budget":
        """Return a further budget of the same size, for one kind of work. A name always gives the same one."""
        return self._separate.setdefault(name, Budget(self.steps))

    def spend(self, steps: int) -> None:
        """Count some steps of work. Raises TooComplex once the total is over the limit."""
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
