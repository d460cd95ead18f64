"""Drafts a scenario from a run that was played in the page. The page saves it with an ordinary edit."""

from dataclasses import replace
from typing import Any

from packs.base.findings import Refusal
from packs.gate.scenarios import check_scenarios
from packs.model.scenario import Expectation, Scenario
from packs.playtest.kept_runs import keep_run
from packs.playtest.map_commands import ACTIONS, Director, MapScenarioHost, steered_spawns
from packs.playtest.match import Match
from packs.playtest.scenarios import mistakes_in_commands
from packs.playtest.script import parse_script
from studio_cli.editor.calls import Call, bad_call
from studio_cli.editor.scenes import read_options
from studio_cli.folder.workspace import LoadedDocument


def draft_scenario(call: Call) -> dict[str, Any]:
    """Return a scenario that passes, for the run of the map `file` that `commands`, `seed` and `bots` describe."""
    document = call.document()
    options = read_options(call)
    script = parse_script(options.commands, ACTIONS, options.max_commands)
    if not document.content.kind.has_match or len(steered_spawns(script)) != 1:
        raise bad_call("commands is not a run of a map")
    # The map may have lost the run's spawn since it was played.
    mistakes = mistakes_in_commands(Director(Match(document.content, bots=0)), script)
    if mistakes:
        raise Refusal(*mistakes)
    kept = keep_run(document.content, script, seed=options.seed, bots=options.bots)
    _require_room(document, kept.commands, kept.length)
    return {
        "commands": kept.commands,
        "expect": kept.expect,
        "length": kept.length,
        "hasBots": kept.has_bots,
        "cutBy": kept.cut_by,
    }


def _require_room(document: LoadedDocument, commands: str, length: int) -> None:
    """Raise a Refusal if the gate, which gives all scenarios one budget, has too little left for this one."""
    at_the_end = Expectation(tick=length, get="match.time", comparison="above", value="0s")
    scenarios = [*document.scenarios, Scenario(name="the run", commands=commands, expect=(at_the_end,))]
    check = check_scenarios(MapScenarioHost(document.content), scenarios)
    for finding in check.findings:
        if finding.rule == "scenario-too-long":
            hint = "Play a shorter run, or delete one of the map's scenarios."
            raise Refusal(replace(finding, path=None, hint=hint))
