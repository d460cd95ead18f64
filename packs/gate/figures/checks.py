"""Every check of a film, a skin or a taunt."""

from collections.abc import Iterable, Sequence

from packs.gate.report import Check
from packs.model.content import Content
from packs.model.scenario import Scenario


def checks(content: Content, scenarios: Sequence[Scenario], *, formulas: bool) -> Iterable[Check]:
    return ()
