"""Play scripts, read and then carried out on a map, a film and a skin."""

from contextlib import suppress

from packs.base.findings import Refusal
from packs.playtest.figure_commands import FigureScenarioHost
from packs.playtest.map_commands import MapScenarioHost
from packs.playtest.scenarios import ScenarioHost
from packs.playtest.script import parse_script
from tests.fuzz.target import ROOT, Target
from tests.fuzz.workshop import built_of, template

TRACED = ("packs.playtest.script", "packs.playtest.map_commands", "packs.playtest.figure_commands")
_THEATRES: tuple[ScenarioHost, ...] = (
    FigureScenarioHost(template("film")),
    FigureScenarioHost(template("skin")),
)
_MAP = built_of((ROOT / "examples/maps/tide-temple.json").read_bytes()).content
_SEEDS = (
    b"0s:press:west-gong;1t:release:west-gong;2t:get:strikes.value;3t:hit:relic;3s:quit",
    b"0:set:west-gate.open:on\n1t:set:match.alive:-3;2t:get:west-gate.closed;1s:screenshot:a:b.png",
    b"0s:show:extreme;1s:get:killer.x",
    b"0s:set:speed:3m/s;0s:set:streak:4;0s:set:health:50%;1t:show:run;1s:get:body.colour",
)


def run(data: bytes) -> None:
    for theatre in (MapScenarioHost(_MAP), *_THEATRES):
        with suppress(Refusal):
            _carry_out(data.decode(errors="replace"), theatre)


def _carry_out(script: str, theatre: ScenarioHost) -> None:
    commands = parse_script(script, theatre.actions)
    assert [each.tick for each in commands] == sorted(each.tick for each in commands)
    if commands:
        # A tick for each command: its own time would only add waiting.
        stage = theatre.stage(len(commands))
        for tick, command in enumerate(commands, 1):
            if command.acts:
                stage.act(command)
            elif command.action == "get":
                assert stage.read(command.arguments[0]).written is not None
            stage.run_to(tick)


TARGET = Target(run=run, seeds=lambda: _SEEDS)
