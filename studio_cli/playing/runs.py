"""Runs a script on one document, and returns what `studio play` reports of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import listed, quoted
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.model.content import Content
from packs.playtest.bots.plans import Pace
from packs.playtest.kinds import record, scenario_host_for
from packs.playtest.map_commands import Director, steered_spawns
from packs.playtest.map_recording import MatchReader
from packs.playtest.match import Match
from packs.playtest.recording import Run, RunHashes
from packs.playtest.scenarios import ScenarioRun, mistakes_in_commands
from packs.playtest.script import Command, commands_by_tick, mistake, parse_script, parse_time, quit_tick
from packs.runtime.languages import in_language
from packs.runtime.look import Setup
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context

_DEFAULT_LENGTH = 60 * TICKS_PER_SECOND
_SCREENSHOT_SIZE = (1280, 720)


def last_tick(script: list[Command], length: str | None) -> int:
    """Return the tick at which a run ends. Raises a Refusal if a command comes after that."""
    end = _DEFAULT_LENGTH
    if length is not None:
        end = parse_time(length)
    elif script:
        end = script[-1].tick
    end = min(end, quit_tick(script))
    for command in script:
        if command.tick > end and command.action != "quit":
            hint = "Move it earlier, or end the run later."
            raise mistake(f"{command.text} comes after the run has ended", hint)
    return end


@dataclass(frozen=True, slots=True, kw_only=True)
class MapRun:
    """All that decides a run of a map, apart from the map."""

    setup: Setup
    script: Sequence[Command]
    last_tick: int
    bots: int
    pace: Pace
    hazards: bool
    # The language of its screenshots.
    language: str | None


def play_map(run: MapRun, fence: Path | None, document: LoadedDocument) -> dict[str, Any]:
    """Play a match under a script. Its screenshots must be inside `fence`."""
    content = document.content
    match = Match(
        in_language(content, run.language),
        seed=run.setup.seed,
        formulas=run.setup.formulas,
        steered=steered_spawns(run.script),
        bots=run.bots,
        pace=run.pace,
        hazards=run.hazards,
    )
    director = Director(match)
    reader = MatchReader(content, match, run.setup)
    hashes = RunHashes()
    screenshot = partial(_write_screenshot, Context(fence=fence), match, run.setup)
    values = []
    for tick, commands in commands_by_tick(run.script, run.last_tick):
        director.run_to(tick)
        hashes.add(reader.read())
        values += _carry_out(director, commands, run.script, screenshot)
    return {
        "item": content.item,
        "ticks": run.last_tick,
        "bots": len(match.bots),
        "digest": match.digest,
        "stateHash": str(hashes.state),
        "lookHash": str(hashes.look),
        "metrics": match.metrics.to_json(),
        "values": values,
    }


def play_figure(content: Content, commands: str, length: str | None, setup: Setup) -> dict[str, Any]:
    """Run a script on a film, a skin or a taunt. Raises a Refusal if there is no script."""
    host = scenario_host_for(content, setup)
    script = parse_script(commands, host.actions)
    if not script:
        found = f"{content.item} is not a map, so it has no bots to run, and there is no script"
        hint = 'Read its values with --commands "1s:get:BLOCK.active". To see it move, use `studio preview`.'
        raise Refusal(Finding(rule="not-a-map", path="/kind", found=found, hint=hint))
    end = last_tick(script, length)
    run = host.stage(end)
    values = []
    for tick, due in commands_by_tick(script, end):
        run.run_to(tick)
        values += _carry_out(run, due, script, _refuse_screenshot)
    hashes = RunHashes(record(content, Run(commands, end, setup)))
    return {"item": content.item, "ticks": end, "stateHash": str(hashes.state), "values": values}


def _carry_out(
    run: ScenarioRun, due: Sequence[Command], script: Sequence[Command], screenshot: Callable[[Path], None]
) -> list[dict[str, Any]]:
    """Carry out the commands of one tick, and return the values that they get.

    If one is wrong, this raises a Refusal that also has the mistakes in the rest of the script.
    """
    values = []
    for command in due:
        if command.action == "screenshot":
            screenshot(Path(command.arguments[0]))
            continue
        try:
            if command.acts:
                run.act(command)
            elif command.action == "get":
                target = command.arguments[0]
                time = format_quantity(command.tick, "time")
                values.append({"at": time, "get": target, "value": run.read(target).written})
        except Refusal:
            position = next(index for index, other in enumerate(script) if other is command)
            raise Refusal(*mistakes_in_commands(run, script[position:])) from None
    return values


def _refuse_screenshot(file: Path) -> None:
    raise mistake("Only a map's script takes screenshots", "Use `studio preview --at TIME`.")


def _write_screenshot(ctx: Context, match: Match, setup: Setup, file: Path) -> None:
    # Imported here, so that a run with no screenshot does not load the painter.
    from packs.preview.maps.scenes import MapScenes
    from packs.preview.output import encode
    from packs.preview.painter import paint
    from packs.preview.reel import Options
    from packs.runtime.variation import as_played
    from studio_cli.folder.files import write_user_file
    from studio_cli.pictures.flags import FORMATS

    if file.suffix.lower() not in FORMATS or not str(file).isprintable():
        hint = f"End it in one of: {listed(FORMATS)}."
        raise mistake(f"{quoted(str(file))} is not the name of a picture", hint)
    ctx.fenced(file)
    content = as_played(match.world.definition.content, seed=setup.seed, tier=setup.tier)
    width, height = _SCREENSHOT_SIZE
    options = Options(seed=setup.seed, tier=setup.tier, gore=setup.gore, aspect=width / height)
    image = paint(MapScenes(content, options).scene(match), _SCREENSHOT_SIZE)
    write_user_file(file, encode(image, FORMATS[file.suffix.lower()]))
