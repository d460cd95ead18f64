"""Run maps with seeded bots and no screen, and report a digest of every tick and metrics.

A script is TIME:ACTION[:ARGS] joined by ";". Its actions are press:BLOCK, release:BLOCK, hit:BLOCK,
set:BLOCK.PORT:VALUE, get:BLOCK.VALUE, screenshot:FILE and quit.

A film, skin or taunt has no bots, and only runs its script, in story time: show:VERSION, a skin's
set:INPUT:VALUE, get:BLOCK.VALUE and quit.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from packs.base.findings import Finding, Refusal
from packs.base.hints import listed, quoted
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.model.content import Content
from packs.playtest.bots.bot import STUCK
from packs.playtest.bots.goals import Pace
from packs.playtest.kinds import scenario_host_for
from packs.playtest.map_commands import ACTIONS, Director
from packs.playtest.match import Match
from packs.playtest.scenarios import ScenarioRun
from packs.playtest.script import Command, mistake, parse_script, parse_time
from packs.runtime.maps.definition import FIGHTERS
from studio_cli.batch.incremental import Answer, each_pack
from studio_cli.batch.run import each_loaded, load_documents
from studio_cli.folder.workspace import Loaded
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_LENGTH = 60 * TICKS_PER_SECOND
_MAX_BOTS = 16
_SCREENSHOT = (1280, 720)
_NO_BOTS = Finding(
    rule="no-bots",
    path="/blocks",
    found="No spawn is on ground, so the map ran with no bots",
    hint="Run `studio gate` to see what is wrong with the spawns.",
)


def run(
    ctx: Context,
    docs: Annotated[list[Path], "Documents, or folders of them. If any is a map, only the maps run."],
    *,
    seed: Annotated[int, "Decides what bots and chance do."] = 0,
    commands: Annotated[
        str, "A script, such as 0.5s:press:switch-a;2s:get:wheel-a.angle;3s:quit. A film's is in story time."
    ] = "",
    length: Annotated[
        str | None, "How long to run. By default 60s, or until a script's last command."
    ] = None,
    bots: Annotated[
        int | None, "How many bots play. By default 4, or none if a script acts on the map."
    ] = None,
    pace: Annotated[Pace, "How fast and how carelessly the bots move."] = "normal",
    hazards: Annotated[Literal["on", "off"], "Whether hazards are in play."] = "on",
    formulas: Annotated[Literal["on", "off"], "With off, every formula is worth its `else`."] = "on",
) -> Result:
    loaded, errors = load_documents(ctx, docs)
    maps = [each for each in loaded if each.content.document.kind == "map"]
    if not maps:
        return _probe_all(loaded, errors, commands, length, seed)
    script = parse_script(commands, ACTIONS)
    end = _end(script, length)
    bots = _bots(bots, script)
    if len(maps) > 1 and any(command.action == "screenshot" for command in script):
        raise mistake(f"{len(maps)} maps would write the same screenshot", "Play one map at a time.")
    rules = {
        "seed": seed,
        "bots": bots,
        "pace": pace,
        "hazards": hazards == "on",
        "formulas": formulas == "on",
    }
    play = partial(_play, ctx.fence, rules, script, end)
    # One map is always played afresh, so that two calls can be compared. Only then can there be screenshots.
    if len(maps) == 1:
        played, refusals = each_loaded(ctx, maps, "Playing", lambda _, each: Answer(each, play(each), False))
    else:
        played, refusals = each_pack(ctx, maps, "Playing", play, asked=(rules, commands, end))
    runs = [{"file": str(each.loaded.path), **each.value} for each in played]
    shots = [str(Path(each.arguments[0])) for each in script if each.action == "screenshot"]
    return replace(
        _result(runs, errors + refusals, seed),
        warnings=[each.loaded.locate(_NO_BOTS) for each in played if bots and not each.value["bots"]],
        outputs=shots if played else [],
    )


def _result(runs: list[dict[str, Any]], errors: list[Finding], seed: int) -> Result:
    # Most calls name one document, so the first run's results are also at the top.
    data = {**(runs[0] if runs else {}), "runs": runs}
    return Result(data=data, errors=errors, seed=seed, text="\n".join(map(_in_words, runs)))


def _probe_all(
    figures: Sequence[Loaded], errors: list[Finding], commands: str, length: str | None, seed: int
) -> Result:
    runs = []
    for each in figures:
        try:
            runs.append({"file": str(each.path), **_probe(each.content, commands, length, seed)})
        except Refusal as refusal:
            errors += map(each.locate, refusal.findings)
    return _result(runs, errors, seed)


def _probe(content: Content, commands: str, length: str | None, seed: int) -> dict[str, Any]:
    theatre = scenario_host_for(content, seed=seed)
    script = parse_script(commands, theatre.actions)
    if not script:
        found = f"{content.item} is not a map, so it has no bots to run, and there is no script"
        hint = 'Read its values with --commands "1s:get:BLOCK.active". To see it move, use `studio preview`.'
        raise Refusal(Finding(rule="not-a-map", path="/kind", found=found, hint=hint))

    def no_screenshot(_file: Path) -> None:
        raise mistake("Only a map's script takes screenshots", "Use `studio preview --at TIME`.")

    end = _end(script, length)
    return {
        "item": content.item,
        "ticks": end,
        "values": _follow(theatre.stage(end), script, end, no_screenshot),
    }


def _end(script: Sequence[Command], length: str | None) -> int:
    last = parse_time(length) if length is not None else script[-1].tick if script else _LENGTH
    end = min([last, *(command.tick for command in script if command.action == "quit")])
    if late := next((command for command in script if command.tick > end and command.action != "quit"), None):
        raise mistake(f"{late.text} comes after the run has ended", "Move it earlier, or end the run later.")
    return end


def _bots(asked: int | None, script: Sequence[Command]) -> int:
    if asked is None:
        return 0 if any(command.acts for command in script) else FIGHTERS
    if not 0 <= asked <= _MAX_BOTS:
        hint, allowed = "Give --bots a number in that range.", f"from 0 to {_MAX_BOTS}"
        raise Refusal(Finding(rule="usage", found=f"--bots {asked}", allowed=allowed, hint=hint))
    return asked


def _play(
    fence: Path | None, rules: Mapping[str, Any], script: Sequence[Command], end: int, loaded: Loaded
) -> dict[str, Any]:
    match = Match(loaded.content, **rules)
    screenshot = partial(_screenshot, Context(fence=fence), match, rules["seed"])
    values = _follow(Director(match), script, end, screenshot)
    return {
        "item": loaded.content.item,
        "ticks": end,
        "bots": len(match.bots),
        "digest": match.digest,
        "metrics": match.metrics.to_json(),
        "values": values,
    }


def _follow(
    stage: ScenarioRun, script: Sequence[Command], end: int, screenshot: Callable[[Path], None]
) -> list[dict[str, Any]]:
    """The values that the script gets."""
    values = []
    for command in script:
        stage.run_to(min(command.tick, end))
        if command.acts:
            stage.act(command)
        elif command.action == "get":
            target = command.arguments[0]
            values.append(
                {
                    "at": format_quantity(command.tick, "time"),
                    "get": target,
                    "value": stage.read(target).written,
                }
            )
        elif command.action == "screenshot":
            screenshot(Path(command.arguments[0]))
    stage.run_to(end)
    return values


def _screenshot(ctx: Context, match: Match, seed: int, file: Path) -> None:
    from packs.preview.maps.scenes import MapScenes
    from packs.preview.output import encode
    from packs.preview.painter import paint
    from packs.preview.reel import Options
    from packs.runtime.variation import as_played
    from studio_cli.folder.files import write_whole
    from studio_cli.pictures.flags import FORMATS

    if file.suffix.lower() not in FORMATS or not str(file).isprintable():
        raise mistake(
            f"{quoted(str(file))} is not the name of a picture", f"End it in one of: {listed(FORMATS)}."
        )
    ctx.fenced(file)
    content = as_played(match.world.definition.content, seed=seed, tier="high")
    scene = MapScenes(content, Options(seed=seed, aspect=_SCREENSHOT[0] / _SCREENSHOT[1])).scene(match)
    write_whole(file, encode(paint(scene, _SCREENSHOT), FORMATS[file.suffix.lower()]))


def _in_words(run: dict[str, Any]) -> str:
    played = f" with {run['bots']} bots, digest {run['digest']}" if "bots" in run else " of story time"
    lines = [f"{run['item']}: {run['ticks']} ticks{played}"]
    lines += _metrics_in_words(run["metrics"]) if run.get("bots") else []
    lines += (f"  {value['at']}: {value['get']} is {quoted(value['value'])}" for value in run["values"])
    return "\n".join(lines)


def _metrics_in_words(metrics: dict[str, Any]) -> Iterator[str]:
    deaths = (f"{count} by {cause}" for cause, count in metrics["deathsByHazard"].items())
    meetings = (
        f"{spawn} {'never' if at is None else f'{at}s'}"
        for spawn, at in metrics["firstMeetingBySpawn"].items()
    )
    yield f"  coverage {metrics['coverage']:.0%}, peak cost {metrics['peakCost']}"
    yield f"  deaths: {listed(deaths)}"
    yield f"  first meeting: {listed(meetings)}"
    grace = format_quantity(STUCK, "time")
    yield f"  stuck for {metrics['timeStuck']}s: all bots' waiting, past the first {grace} of each wait"
    for each in metrics["stuck"]:
        why = f"waiting for {each['waitingFor']}" if each["waitingFor"] else "with no route to its goal"
        place = f"on {each['on']} at ({', '.join(each['at'])})"
        yield f"    {each['time']}s: bot {each['bot']} from {each['spawn']}, {place}, {why}"
