from packs.engine.kinds import KINDS
from packs.gate.kinds import CHECKS_BY_KIND


def test_the_gate_has_checks_for_every_kind():
    assert CHECKS_BY_KIND.keys() == KINDS.keys()
