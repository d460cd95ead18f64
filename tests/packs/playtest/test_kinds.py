from packs.engine.kinds import KINDS
from packs.playtest.kinds import RECORDINGS, SCENARIO_HOSTS


def test_every_kind_has_a_host_and_a_recording_for_its_scripts():
    assert SCENARIO_HOSTS.keys() == RECORDINGS.keys() == KINDS.keys()
