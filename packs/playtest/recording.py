"""A run of a pack, and its state on every tick. This is what another runtime must reproduce."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Protocol, Self

from packs.runtime.look import Setup
from packs.runtime.state_hash import RunHash, tick_hash


@dataclass(frozen=True, slots=True)
class Run:
    """A script, how long it runs, and on what phone."""

    commands: str
    # The last tick. The first is 0.
    ticks: int
    setup: Setup = field(default_factory=Setup)

    def to_json(self) -> dict[str, Any]:
        # The seed is text, since a reader of JSON need not hold all 64 bits of a number.
        return {
            "commands": self.commands,
            "ticks": self.ticks,
            **asdict(self.setup),
            "seed": str(self.setup.seed),
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        setup = Setup(
            seed=int(value["seed"]), tier=value["tier"], gore=value["gore"], formulas=value["formulas"]
        )
        return cls(value["commands"], value["ticks"], setup)


class TickState(NamedTuple):
    """The words of one tick."""

    state: Sequence[int]
    # What this phone shows of a map. A film, skin or taunt is all look, and has it in `state`.
    look: Sequence[int] = ()


class Recording(Protocol):
    """A run that is played as it is iterated, once."""

    def __iter__(self) -> Iterator[TickState]:
        """Yield the state of each tick. Raises a Refusal for a mistake in the script."""

    def names(self) -> list[str]:
        """Return the name of each word of the tick that was yielded last: the state's, and then the look's."""


class RunHashes:
    """The hashes of a run's states and of its looks."""

    def __init__(self, ticks: Iterable[TickState] = ()) -> None:
        self.state = RunHash()
        self.look = RunHash()
        for tick in ticks:
            self.add(tick)

    def add(self, tick: TickState) -> None:
        self.state.add(tick_hash(tick.state))
        self.look.add(tick_hash(tick.look))
