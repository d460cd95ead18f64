from packs.engine.kinds import KINDS
from packs.playtest.kinds import SCENARIO_HOSTS


def test_every_kind_has_a_host_for_its_scripts():
    assert SCENARIO_HOSTS.keys() == KINDS.keys()
