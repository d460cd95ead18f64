"""What `init` tells an agent is true. The commands that need a registry are run in tests/end_to_end."""

import json
import re
from pathlib import Path

import pytest

from packs.base.jsonc.reader import read_json_strict
from packs.base.rules import all_rules
from packs.base.units import parse_quantity
from packs.engine.kinds import KINDS
from packs.engine.loading import builtin_profile
from tests.support.content_folder import write
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block, solid, spawns
from tests.support.pages import commands_in, follow
from tests.support.studio import ok, studio
from tests.support.tables import card_game

# A recipe's scenarios must notice when the pattern is broken in this way.
SABOTAGE = {
    "two-plates": ('"logic.and"', '"logic.or"'),
    "hazard-cycle": ('"repeat": "8s"', '"repeat": "20s"'),
    "last-two-lava": ('"to": 2}', '"to": 3}'),
    "three-targets": ('"target": 3', '"target": 2'),
    "random-event": ('"side.b"', '"side.a"'),
}


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ok("init", ".")


@pytest.mark.parametrize("kind", KINDS)
def test_every_command_of_a_playbook_succeeds(kind, monkeypatch):
    answers = follow(commands_in(f"playbooks/{kind}.md"), monkeypatch)
    assert answers["gate"][0]["reports"][0]["item"].startswith(kind)
    assert not any("recipe" in each["item"] for each in ok("validate", ".")["documents"])


def test_a_game_with_only_tables_is_told_of_nothing_else(monkeypatch):
    write("cards/profile/game.json", card_game())
    monkeypatch.chdir("cards")
    ok("init", ".", "--profile", "profile")
    assert [file.name for file in Path("playbooks").iterdir()] == ["data.md"]
    assert not Path("maps").exists()

    loop = commands_in("AGENTS.md")
    before_publishing = loop[: loop.index(["studio", "whoami"])]
    answers = follow(before_publishing + commands_in("playbooks/data.md"), monkeypatch)
    assert [gate["reports"][0]["item"] for gate in answers["gate"]] == ["data/first-try", "data/balance"]


def test_the_transaction_that_is_shown_applies():
    ok("new", "map", "first")
    (shown,) = re.findall(r"```json\n(.*?)```", Path("AGENTS.md").read_text(), re.DOTALL)
    ok("apply", "first.json", shown.strip().replace("HASH", ok("observe", "first.json")["hash"]))
    assert '"y1": "4.5m"' in Path("first.json").read_text()


@pytest.mark.parametrize("kind", KINDS)
def test_the_rules_and_blocks_that_a_playbook_names_exist(kind):
    text, profile = Path(f"playbooks/{kind}.md").read_text(), builtin_profile()
    first_column = "".join(
        re.findall(r"^\|[^|]*", text.partition("## When the gate objects")[2], re.MULTILINE)
    )
    assert set() < set(re.findall(r"`(.+?)`", first_column)) <= set(all_rules())
    assert set() < set(re.findall(r"`([a-z]+\.[a-z]+)`", text)) <= {*profile.blocks, *profile.nodes}


def stated(measure):
    (length,) = re.findall(rf"\| {measure} \| (\S+) \|", Path("playbooks/map.md").read_text())
    return parse_quantity(length, "length") / 1000


def objections(*, gap, rise):
    sides = solid("west", -12, -2, 0, 0), solid("east", gap, -2, 14, rise)
    return studio("gate", write("leap.json", arena(*sides, spawns((-6, 0), (12, rise))))).rules


def test_the_gate_agrees_with_the_jumps_that_the_playbook_states():
    gap, rise = stated("Longest level jump"), stated("Highest jump")
    assert objections(gap=gap, rise=0) == objections(gap=0, rise=rise) == []
    assert "spawn-unreachable" in objections(gap=gap + 1, rise=0)
    assert "spawn-unreachable" in objections(gap=0, rise=rise + 0.5)


@pytest.mark.parametrize("recipe", SABOTAGE)
def test_a_recipe_keeps_its_comments_and_its_scenarios_can_fail(recipe):
    ok("new", "map", "mine", "--template", recipe)
    text = Path("mine.json").read_text()
    assert text.startswith("// Recipe")
    ok("test", "mine.json")
    write("mine.json", text.replace(*SABOTAGE[recipe]))
    assert "scenario-failed" in studio("test", "mine.json").rules


def test_the_seed_alone_decides_the_random_event():
    ok("new", "map", "mine", "--template", "random-event")

    def side(seed):
        played = ok("play", "mine.json", "--seed", seed, "--bots", 0, "--commands", "6s:get:west.active")
        return played["values"][0]["value"]

    sides = [side(seed) for seed in range(6)]
    assert len(set(sides)) == 2
    assert sides == [side(seed) for seed in range(6)]


def shown_json(kind):
    (shown,) = re.findall(r"```json\n(.*?)```", Path(f"playbooks/{kind}.md").read_text(), re.DOTALL)
    return json.loads(f"{{{shown}}}")


@pytest.mark.parametrize(
    ("kind", "template"), [("film", "basic"), ("skin", "weapon"), ("taunt", "prop"), ("data", "weapons")]
)
def test_the_scenario_that_is_shown_passes(kind, template):
    ok("new", kind, "mine", "--template", template)
    source = read_json_strict(Path("mine.json").read_bytes()).root.value
    assert ok("test", write("mine.json", source | shown_json(kind)))["passed"]


def test_the_counter_that_is_shown_lets_a_switch_set_a_speed():
    (speed,) = re.findall(r'`"speed": (.*?)`', Path("playbooks/map.md").read_text())
    parts = block("lever", "switch", at=(0, 0)), block("belt", "belt", 2, 0, 5, 0.2, speed=json.loads(speed))
    file = write("mine.json", arena(FLOOR, BOTH_ENDS, *parts) | shown_json("map"))
    script = "0s:press:lever;1s:get:belt.speed;1s:press:lever;2s:get:belt.speed"
    assert [each["value"] for each in ok("play", file, "--commands", script)["values"]] == ["4m/s", "1m/s"]
