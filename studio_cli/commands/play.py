"""Run maps with no screen, under a script or with seeded bots, and report a hash of every tick and metrics.

A script is TIME:ACTION[:ARGS] joined by ";". Its actions are input:SPAWN:BUTTONS, press:BLOCK, release:BLOCK,
hit:BLOCK, set:BLOCK.PORT:VALUE, get:BLOCK.VALUE, screenshot:FILE and quit. BUTTONS is none, or any of left, right, up,
down, jump and use joined by "+". Read a fighter with get:fighter.SPAWN.x, .y, .alive and .deaths.

A film, skin or taunt has no bots, and only runs its script, in story time: show:VERSION, a skin's
set:INPUT:VALUE, move:X:Y:FACING and event:NAME, get:BLOCK.VALUE and quit.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines
from packs.engine.specs import GoreLevel, Tier
from packs.playtest.bots.plans import Pace
from packs.playtest.map_commands import ACTIONS
from packs.playtest.script import Command, mistake, parse_script
from packs.preview.reel import Options
from packs.runtime.look import Setup
from packs.runtime.maps.definition import FIGHTERS
from studio_cli.batch.incremental import DocumentResult, run_on_changed_packs
from studio_cli.batch.run import load_documents, run_on_documents
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.language_flag import read_language
from studio_cli.framework.result import Result
from studio_cli.playing.runs import MapRun, last_tick, play_figure, play_map
from studio_cli.playing.text import describe_run

_MAX_BOTS = 16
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
        str, "A script, such as 0s:input:0:right+jump;2s:get:fighter.0.x;3s:quit. A film's is in story time."
    ] = "",
    length: Annotated[
        str | None, "How long to run. By default 60s, or until a script's last command."
    ] = None,
    bots: Annotated[
        int | None, "How many bots play. By default 4, or none if a script acts on the map."
    ] = None,
    pace: Annotated[Pace, "How restlessly and how carelessly the bots move."] = "normal",
    hazards: Annotated[Literal["on", "off"], "Whether hazards are in play."] = "on",
    formulas: Annotated[Literal["on", "off"], "With off, every formula is worth its `else`."] = "on",
    tier: Annotated[Tier, "The phone's tier. It changes only what is seen."] = "high",
    gore: Annotated[GoreLevel, "The gore level. It changes only what is seen."] = "medium",
    language: Annotated[str | None, "The language of a map's screenshots, such as pt-BR."] = None,
) -> Result:
    """Play the maps among the documents, or if there are none, run the script on each of the others."""
    language = read_language(language)
    documents, errors = load_documents(ctx, docs)
    maps = [document for document in documents if document.content.kind.has_match]
    setup = Setup(seed=seed, tier=tier, gore=gore, formulas=formulas == "on")
    if not maps:
        return _play_figures(documents, errors, commands, length, setup)

    script = parse_script(commands, ACTIONS)
    map_run = MapRun(
        setup=setup,
        script=script,
        last_tick=last_tick(script, length),
        bots=_count_bots(bots, script),
        pace=pace,
        hazards=hazards == "on",
        language=language,
    )
    return _play_maps(ctx, maps, errors, map_run)


def _play_maps(
    ctx: Context, maps: Sequence[LoadedDocument], errors: list[Finding], map_run: MapRun
) -> Result:
    """Play each map. `errors` are those of the documents that did not build."""
    screenshots = [str(Path(each.arguments[0])) for each in map_run.script if each.action == "screenshot"]
    if len(maps) > 1 and screenshots:
        raise mistake(f"{len(maps)} maps would write the same screenshot", "Play one map at a time.")

    play = partial(play_map, map_run, ctx.fence)

    def play_afresh(_ctx: Context, document: LoadedDocument) -> DocumentResult:
        return DocumentResult(document, play(document), unchanged=False)

    # One map is always played afresh, so that two calls can be compared. Only then can there be screenshots.
    if len(maps) == 1:
        played, refusals = run_on_documents(ctx, maps, "Playing", play_afresh)
    else:
        played, refusals = run_on_changed_packs(ctx, maps, "Playing", play, asked=map_run)

    runs = []
    warnings = []
    for answer in played:
        runs.append({"file": str(answer.loaded.path), **answer.value})
        if map_run.bots and not answer.value["bots"]:
            warnings.append(answer.loaded.locate(_NO_BOTS))
    result = _result(runs, errors + refusals, map_run.setup.seed)
    if not screenshots or not played:
        return replace(result, warnings=warnings)

    from packs.preview.languages import find_text_warnings  # Only a screenshot pays for the import.

    options = Options(gore=map_run.setup.gore, language=map_run.language)
    warnings += map(maps[0].locate, find_text_warnings(maps[0].content, options))
    written = join_lines(f"Wrote {file}" for file in screenshots)
    return replace(result, warnings=warnings, outputs=screenshots, text=f"{result.text}\n{written}")


def _play_figures(
    documents: Sequence[LoadedDocument],
    errors: list[Finding],
    commands: str,
    length: str | None,
    setup: Setup,
) -> Result:
    """Run the script on each film, skin or taunt. `errors` are those of the documents that did not build."""
    runs = []
    for document in documents:
        try:
            played = play_figure(document.content, commands, length, setup)
        except Refusal as refusal:
            errors += map(document.locate, refusal.findings)
        else:
            runs.append({"file": str(document.path), **played})
    return _result(runs, errors, setup.seed)


def _result(runs: list[dict[str, Any]], errors: list[Finding], seed: int) -> Result:
    """Return the result that lists these runs. Most calls name one document, so the first run is also at the top."""
    data: dict[str, Any] = {}
    if runs:
        data.update(runs[0])
    data["runs"] = runs
    return Result(data=data, errors=errors, seed=seed, text="\n".join(map(describe_run, runs)))


def _count_bots(asked: int | None, script: Sequence[Command]) -> int:
    """Return how many bots play: as many as `--bots` asks, or else none if the script acts, and four if not."""
    if asked is None:
        if any(command.acts for command in script):
            return 0
        return FIGHTERS
    if not 0 <= asked <= _MAX_BOTS:
        hint = "Give --bots a number in that range."
        raise Refusal(
            Finding(rule="usage", found=f"--bots {asked}", allowed=f"from 0 to {_MAX_BOTS}", hint=hint)
        )
    return asked
