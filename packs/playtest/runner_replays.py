"""Lists the runs that a game's runner replays, each with the hashes that it must reproduce."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from packs.analysis.content_facts import (
    formulas_of,
)
from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.base.units import TICKS_PER_SECOND
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.model.content import Content
from packs.playtest.kinds import record
from packs.playtest.map_commands import ACTIONS
from packs.playtest.recording import Run, RunHashes
from packs.playtest.script import parse_script
from packs.runtime.look import Setup

# How long a map is left to run with no fighters.
_IDLE_TICKS = 5 * TICKS_PER_SECOND


def replays_of(content: Content, playthroughs: Sequence[str]) -> list[dict[str, Any]]:
    """Return each run of a pack as JSON, with its name and hashes. `playthroughs` are the gate's scripts."""
    if content.kind.has_tables:
        return []
    runs: Iterable[tuple[str, Run]]
    if content.kind.has_match:
        runs = _map_runs(content, playthroughs)
    else:
        runs = _figure_runs(content)
    replays = []
    for name, run in runs:
        hashes = RunHashes(record(content, run))
        replay = {"name": name, **run.to_json(), "stateHash": str(hashes.state)}
        if content.kind.has_match:
            replay["lookHash"] = str(hashes.look)
        replays.append(replay)
    return replays


def _map_runs(content: Content, playthroughs: Sequence[str]) -> Iterator[tuple[str, Run]]:
    for number, commands in enumerate(playthroughs, start=1):
        last_command = parse_script(commands, ACTIONS)[-1]
        yield f"playthrough {number}", Run(commands, last_command.tick)
    for name, setup in _other_setups(content):
        yield f"no fighters, {name}", Run("", _IDLE_TICKS, setup)


def _figure_runs(content: Content) -> Iterator[tuple[str, Run]]:
    playback = Performance(content, Conditions()).playback
    versions: Iterable[str] = ["usual"]
    if content.kind.varies_by_gore:
        versions = ["medium"]
    elif content.kind.has_wearer:
        versions = playback.rig.wearer.activities
    elif any(content.having("variant")):
        versions = ["usual", "gloat"]
    for version in versions:
        yield version, Run(f"0s:show:{version}", playback.length)
    for name, setup in _other_setups(content):
        yield name, Run("", playback.length, setup)


def _other_setups(content: Content) -> Iterator[tuple[str, Setup]]:
    """Yield setups that between them have every tier and gore level, and formulas off if the pack has any."""
    for tier, gore in zip(TIERS, GORE_LEVELS, strict=True):
        yield f"{tier} tier, {gore} gore", Setup(tier=tier, gore=gore)
    if any(formulas_of(content)):
        yield "formulas off", Setup(formulas=False)
