import pytest

from tests.packs.gate.figures.fixtures import faults, report_of, take
from tests.support.figures import block, film, key, skin, taunt


def scenario(commands, get, equals):
    return [
        {"name": "it holds", "commands": commands, "expect": [{"at": "1.5s", "get": get, "equals": equals}]}
    ]


AURA = block("aura", "cos.aura", radius={"expr": "0.5m + min(streak, 5) * 0.1m", "else": "0.5m"})
GLOAT = block("say", "perf.words", text="Hah", at="1s"), block("gloat", "perf.gloat", adds=["say"])


@pytest.mark.parametrize(
    ("make", "commands", "get", "right", "wrong"),
    [
        (lambda **keys: film(take("victim", key("1s", x="0.5m")), **keys), "", "victim.x", "0.5m", "1.5m"),
        (film, "0s:show:extreme", "blood.count", 10, 5),
        (film, "0s:show:low", "blood.count", 0, 5),
        (lambda **keys: skin(AURA, **keys), "0s:set:streak:4", "aura.radius", "0.9m", "0.7m"),
        (lambda **keys: taunt(*GLOAT, **keys), "0s:show:gloat", "say.active", True, False),
        (lambda **keys: taunt(*GLOAT, **keys), "", "say.active", False, True),
    ],
)
def test_a_documents_own_scenario_is_judged(make, commands, get, right, wrong):
    assert faults(make(tests=scenario(commands, get, right))) == []
    assert faults(make(tests=scenario(commands, get, wrong))) == [("scenario-failed", None)]


@pytest.mark.parametrize(
    ("commands", "get", "hint"),
    [
        ("", "vicitm.x", "victim"),
        ("", "victim.upperarmR", "upperArmR"),
        ("0s:show:extrem", "victim.x", "extreme"),
    ],
)
def test_a_slip_in_a_scenario_is_told_the_nearest_name(commands, get, hint):
    (finding,) = report_of(film(tests=scenario(commands, get, "0m"))).findings
    assert (finding.rule, f'"{hint}"' in finding.hint) == ("bad-script", True)
