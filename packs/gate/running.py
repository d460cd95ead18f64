"""Runs every check that applies to a pack."""

from collections.abc import Iterable, Sequence

from packs.gate.report import Check, Report
from packs.gate.size import check_size
from packs.model.content import Content
from packs.model.scenario import Scenario

# Raised whenever a change to the gate can change a report.
GATE_VERSION = 1


def run_gate(content: Content, scenarios: Sequence[Scenario] = ()) -> Report:
    checks = (check_size(content), *_checks_of_kind(content, scenarios, formulas=True))
    return Report(item=content.item, pack=content.hash, gate_version=GATE_VERSION, checks=checks)


def _checks_of_kind(content: Content, scenarios: Sequence[Scenario], *, formulas: bool) -> Iterable[Check]:
    if content.document.kind == "map":
        from packs.gate.maps.checks import checks
    else:
        from packs.gate.figures.checks import checks
    return checks(content, scenarios, formulas=formulas)
