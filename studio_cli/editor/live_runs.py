"""Runs the match that a person plays in a tab.

The page keeps the clock. On each of its frames it sends the buttons for the ticks that are due, and gets the scene
after them. So nothing runs here between calls, and a tab that is paused, hidden or closed costs nothing.
"""

import gc
import threading
from dataclasses import replace
from typing import Any, get_args

from packs.analysis.navigation.graph import Graph
from packs.base.findings import Finding, Refusal
from packs.base.units import TICKS_PER_SECOND
from packs.model.content import Content
from packs.playtest.match import Match
from packs.playtest.script import MAX_SCRIPT_TICKS
from packs.playtest.steering import input_command, parse_buttons
from packs.preview.geometry import scene_point
from packs.preview.kinds import as_shown
from packs.preview.maps.fighters import team_colour
from packs.preview.maps.reels import ShownMatch
from packs.preview.reel import CameraMode, Options
from packs.preview.scene_json import SceneSender
from packs.runtime.fighters.buttons import NONE
from studio_cli.editor.calls import Call, bad_call
from studio_cli.editor.scenes import read_options

# A page that is further behind than this slows the game down, and does not skip ahead.
_MAX_TICKS_PER_CALL = TICKS_PER_SECOND
# The shape of a phone, which the page keeps to.
_ASPECT = 16 / 9


class _Run:
    """One match, in which the page steers the fighter of one spawn."""

    def __init__(self, content: Content, options: Options, spawn: int, graph: Graph | None) -> None:
        self.spawn = spawn
        self.script = [input_command(0, spawn, NONE)]
        self.shown = ShownMatch(content, options, tuple(self.script), graph)
        # Bots are there from tick 1 on.
        self.match = self.shown.playback.go_to(1)
        self._buttons = NONE

    @property
    def tick(self) -> int:
        return self.match.world.tick

    def step(self, buttons: int) -> None:
        """Play one tick with these buttons held."""
        if buttons != self._buttons:
            command = input_command(self.tick, self.spawn, buttons)
            self.script.append(command)
            self.shown.playback.add(command)
            self._buttons = buttons
        self.shown.playback.go_to(self.tick + 1)


class _Runs:
    """What one tab keeps of its runs. Hold `lock` while using it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.current: _Run | None = None
        # The last run's navigation graph, and what it is of. With it, a restart takes no time.
        self.graph: Graph | None = None
        self.graph_of: tuple[Content, Options] | None = None


def start_run(call: Call) -> dict[str, Any]:
    """Start the map `file` with the view's switches, and with the page steering the fighter of `spawn`.

    A `spawn` that the map lacks means its first. Returns what the page's controls need to know of the map.
    """
    content = call.document().content
    if not content.kind.has_match:
        raise bad_call("Only a map can be played")
    options = replace(read_options(call), commands="", nav=False, aspect=_ASPECT)
    played = as_shown(content, options)
    runs = call.page.keep(_Runs)
    with runs.lock:
        graph_of = (
            content,
            Options(seed=options.seed, gore=options.gore, tier=options.tier, language=options.language),
        )
        if graph_of != runs.graph_of:
            runs.graph = None
        spawn_count = _count_spawns(played)
        spawn = call.get("spawn", int, 0)
        if not 0 <= spawn < spawn_count:
            spawn = 0
        run = runs.current = _Run(played, options, spawn, runs.graph)
        if options.bots:
            runs.graph = run.match.graph
            runs.graph_of = graph_of
    return {
        "spawn": spawn,
        "spawns": spawn_count,
        "bots": len(run.match.bots),
        "colour": team_colour(spawn),
        "hasCameraRule": any(played.having("viewpoint")),
        "lastTick": MAX_SCRIPT_TICKS,
    }


def advance_run(call: Call) -> dict[str, Any]:
    """Play a tick for each of `buttons`, such as "right+jump", and return the frame after the last.

    The frame has the changes of signals from tick `first` on. Its scene leaves out what the frame `since` had.
    """
    held = call.get("buttons", list)
    if len(held) > _MAX_TICKS_PER_CALL or not all(isinstance(names, str) for names in held):
        raise bad_call(f"buttons is not a list of at most {_MAX_TICKS_PER_CALL} texts")
    presses = [parse_buttons(names) for names in held]
    _put_off_full_collection()
    runs = call.page.keep(_Runs)
    with runs.lock:
        run = _current_run(runs)
        for buttons in presses[: MAX_SCRIPT_TICKS - run.tick]:
            run.step(buttons)
        shown = run.shown
        shown.set_camera(call.choice("cam", get_args(CameraMode)))
        scene = shown.scene(run.tick)
        return {
            "scene": call.page.keep(SceneSender).send(
                scene, aspect=_ASPECT, since=call.get("since", str, "")
            ),
            "tick": run.tick,
            "player": _describe_player(run.match, run.spawn),
            "signals": shown.signals(run.tick),
            "states": shown.states(run.tick),
            "changes": shown.changes(call.get("first", int, 0), run.tick),
        }


def end_run(call: Call) -> dict[str, Any]:
    """End the run, and return its length and the script that plays it again."""
    runs = call.page.keep(_Runs)
    with runs.lock:
        run = _current_run(runs)
        runs.current = None
    texts = [command.text for command in run.script]
    return {"length": run.tick, "commands": ";".join([*texts, f"{run.tick}t:quit"])}


def live_inputs(call: Call) -> dict[str, int] | None:
    """Return what formulas read now in the tab's run, or None if it has no run."""
    runs = call.page.keep(_Runs)
    with runs.lock:
        if runs.current is None:
            return None
        return runs.current.shown.inputs(runs.current.tick)


def _put_off_full_collection() -> None:
    """Restart Python's count towards its next full search for garbage, which would stop the game for 0.1 s.

    Each frame's scene lives long enough to count, so there would be one every few seconds. These two calls take no
    time and change no setting, so the searches come back by themselves once the frames stop.
    """
    gc.freeze()
    gc.unfreeze()


def _current_run(runs: _Runs) -> _Run:
    if runs.current is None:
        raise bad_call("No run has been started")
    return runs.current


def _count_spawns(content: Content) -> int:
    """Return how many spawns a map has. Raise a Refusal if it has none."""
    count = len(Match(content, bots=0).world.definition.spawns)
    if not count:
        hint = "Add a spawns block, and play again."
        raise Refusal(Finding(rule="too-few-spawns", found="This map has no spawn to start from", hint=hint))
    return count


def _describe_player(match: Match, spawn: int) -> dict[str, Any]:
    """Return where the top of the player's head is, in metres, and how the player is doing."""
    fighter = match.steered[spawn]
    abilities = match.world.definition.fighter
    return {
        "head": scene_point((fighter.x, fighter.y + abilities.height)),
        "alive": fighter.alive,
        "health": max(fighter.health, 0) / (abilities.health * TICKS_PER_SECOND),
        "deaths": fighter.deaths,
        "killedBy": fighter.killed_by,
    }
