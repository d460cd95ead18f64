from packs.base import typos
from packs.playtest.kinds import scenario_host_for
from packs.playtest.scenarios import MAX_MISTAKES, mistakes_in, run_scenario
from tests.support.documents import built_of
from tests.support.maps import BOTH_ENDS, FLOOR, arena


def findings_for(targets, check):
    expect = [{"at": "0s", "get": target, "equals": False} for target in targets]
    built = built_of(arena(FLOOR, BOTH_ENDS, tests=[{"name": "many", "expect": expect}]))
    return list(check(scenario_host_for(built.content), built.scenarios[0], "/tests/0"))


def test_a_misspelt_block_in_every_expectation_is_looked_for_only_a_few_times(monkeypatch):
    searches, correct_typo = [], typos.correct_typo

    def count_search(word, names):
        searches.append(word)
        return correct_typo(word, names)

    monkeypatch.setattr(typos, "correct_typo", count_search)
    findings = findings_for(["flooor.on"] * 256, mistakes_in)
    assert len(searches) == len(findings) == MAX_MISTAKES
    assert all('"floor"' in finding.hint for finding in findings)
    assert ["not checked" in finding.hint for finding in findings] == [False] * (MAX_MISTAKES - 1) + [True]


def test_every_expectation_that_fails_is_reported():
    assert [finding.rule for finding in findings_for(["floor.on"] * 30, run_scenario)] == [
        "scenario-failed"
    ] * 30
