"""Checks that a real fighter can get from each spawn to the next, and gives the replays that show it."""

from collections.abc import Sequence

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph
from packs.analysis.step_budget import Budget
from packs.base.findings import Finding
from packs.base.hints import counted, listed
from packs.base.units import format_quantity
from packs.gate.maps.wording import first_findings, metres, seconds, spawn_at
from packs.gate.report import Check, Row
from packs.playtest.playthrough.lasting_changes import Change
from packs.playtest.playthrough.ring import Failure, Playthrough, Replay, play_through
from packs.playtest.playthrough.setbacks import Stopped
from packs.playtest.script import MAX_COMMANDS, MAX_SCRIPT_TICKS
from packs.runtime.fighters.state import LEFT_THE_FRAME

NAME = "playthrough"
_MAX_NAMES = 4


def check_playthrough(graph: Graph, budget: Budget) -> Check:
    """Play the ring of spawns. A missing replay is a warning, or an error if the profile has `requireReplay`."""
    model = graph.model
    playthrough = play_through(graph, budget)
    findings = first_findings(_failure_finding(failure, model) for failure in playthrough.failures)
    if playthrough.ran_out:
        findings.append(_unfinished_finding(budget))
    rows = [_row_of(replay) for replay in playthrough.replays]
    summary = _summary(playthrough, findings)
    if model.limits["requireReplay"]:
        return Check.of(NAME, summary, findings, rows)
    return Check.of(NAME, summary, (), rows, warnings=findings)


def _row_of(replay: Replay) -> Row:
    return {
        "from": replay.origin,
        "to": replay.destination,
        "at": format_quantity(replay.start_tick, "time"),
        "takes": seconds(replay.ticks),
        "commands": replay.commands,
    }


def _summary(playthrough: Playthrough, findings: Sequence[Finding]) -> str:
    if findings:
        return f"Not every way has a replay. {findings[0].found}."
    summary = "A fighter gets from each spawn to the next, from the start"
    if playthrough.changes_over_time:
        summary += f", and after {counted(playthrough.changes_over_time, 'lasting change')}"
    if playthrough.changes_by_fighters:
        summary += f", and after {counted(playthrough.changes_by_fighters, 'change')} that fighters can cause"
    if playthrough.ending_tick is not None:
        summary += f", until the intended ending at {seconds(playthrough.ending_tick)}"
    longest = max((replay.ticks for replay in playthrough.replays), default=0)
    replays = counted(len(playthrough.replays), "replay")
    return f"{summary}. The longest of {replays} takes {seconds(longest)}."


def _failure_finding(failure: Failure, model: MapModel) -> Finding:
    """Return the finding for a journey that has no replay."""
    if failure.destination is None:
        return _deadly_spawn_finding(failure, model)
    origin = model.spawns[failure.origin]
    destination = model.spawns[failure.destination]
    stopped = failure.stopped
    found = f"No replay takes a fighter from {origin.name} to {destination.name}"
    if failure.change:
        found += f" {_after(failure.change)}"
    found += f": it was stopped at {_place(stopped)}{_time(stopped, failure.change)}{_cause(stopped)}"
    limits = model.limits
    return Finding(
        rule="no-replay",
        path=_path_to_blame(failure, model),
        found=found,
        allowed=f"a way with at most {seconds(limits['waitTicks'])} of waiting, with {limits['jumpSpareTicks']} ticks "
        f"to spare either side of each jump, and {seconds(limits['timingSpareTicks'])} near anything that changes",
        hint=_hint(failure),
    )


def _deadly_spawn_finding(failure: Failure, model: MapModel) -> Finding:
    """Return the finding for a spawn at which a fighter dies after a lasting change."""
    assert failure.change is not None
    spawn = model.spawns[failure.origin]
    stopped = failure.stopped
    return Finding(
        rule="spawn-turns-deadly",
        path=spawn.path,
        found=f"Every fighter who respawns at {spawn_at(spawn)} {_after(failure.change)} dies: one was lost at "
        f"{_place(stopped)}{_time(stopped, failure.change)}{_cause(stopped)}",
        hint='Move the spawn to ground that lasts and stays safe, or give ground that breaks a "respawn" time. '
        + _ending_advice(failure.change),
    )


def _unfinished_finding(budget: Budget) -> Finding:
    return Finding(
        rule="playthrough-unfinished",
        path="/blocks",
        found="The search for replays ran out of steps before it had played every way",
        allowed=f"at most {budget.steps:,} steps of work",
        hint="Use fewer wired blocks and fewer lasting changes, or make the hardest way between two spawns easier.",
    )


def _after(change: Change) -> str:
    """Return when a journey began, such as "after door changes at 60s"."""
    changed = listed(change.changed, most=_MAX_NAMES)
    if not change.caused_by:
        return f"after the lasting change to {changed} at {seconds(change.moment.tick)}"
    if change.caused_by == change.changed:
        return f"after fighters break {changed} for good"
    return f"after a fighter works {listed(change.caused_by)}, which changes {changed} for good"


def _place(stopped: Stopped) -> str:
    place = f"({metres(stopped.x)}, {metres(stopped.y)})"
    if stopped.on:
        place += f" on {stopped.on}"
    return place


def _time(stopped: Stopped, change: Change | None) -> str:
    """Return when the fighter was stopped. After a change that fighters cause, that counts from its entry."""
    if change and change.caused_by:
        return f", {seconds(stopped.tick - change.moment.tick)} after it entered"
    return f" at {seconds(stopped.tick)}"


def _cause(stopped: Stopped) -> str:
    """Return the words, to end a finding with, for what stopped the fighter."""
    setback = stopped.setback
    if setback is None:
        return ", with no way on"
    if setback.kind == "blocked":
        return f", with {setback.cause} in its way"
    if setback.kind == "no time to spare":
        return ", where the next move works only with no time to spare"
    if setback.kind == "too long":
        return f", as its script would be over {MAX_COMMANDS:,} commands or {seconds(MAX_SCRIPT_TICKS)}"
    if setback.cause == LEFT_THE_FRAME:
        return ", by a fall out of the frame"
    return f", where {setback.cause} kills it"


def _hint(failure: Failure) -> str:
    """Return what would mend a failure, by what stopped the fighter."""
    setback = failure.stopped.setback
    hint = "Give it a way on from there: a ledge or a ladder, a narrower gap, or ground that is there for longer."
    if setback and setback.kind == "blocked":
        hint = (
            f"Make {setback.cause} open sooner and for longer, by something in reach, or add a way round it."
        )
    elif setback and setback.kind == "no time to spare":
        hint = "Make the next jump from there shorter, or keep what comes next in place, open or safe for longer."
    elif setback and setback.kind == "too long":
        hint = "Put these spawns nearer to each other, or add a short cut such as a portal."
    elif setback and setback.kind == "died" and setback.cause != LEFT_THE_FRAME:
        hint = f"Make {setback.cause} slower, weaker or narrower, rest it for longer, or add a way round it."
    if failure.change:
        hint += f" Or let what changes come back. {_ending_advice(failure.change)}"
    return hint


def _ending_advice(change: Change) -> str:
    """Return a sentence, to add to a hint, on how to declare that a change is the map's intended ending."""
    if change.caused_by:
        how = f'and wire a level output of {change.caused_by[0]} to its "begin" port'
    else:
        how = f'whose "at" is when the end begins: "{seconds(change.moment.tick)}" or earlier'
    return f"If the map is meant to end then, add a map.ending block {how}."


def _path_to_blame(failure: Failure, model: MapModel) -> str:
    """Return the pointer to the block that stopped the fighter, or else to what changed, or else to its spawn."""
    suspects = []
    if failure.stopped.setback:
        suspects.append(failure.stopped.setback.cause)
    if failure.change:
        suspects.extend(failure.change.changed)
    for block_id in suspects:
        if block_id != LEFT_THE_FRAME and block_id in model.by_id:
            return model.by_id[block_id].bound.path
    return model.spawns[failure.origin].path
