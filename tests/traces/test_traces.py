"""The Python runtime plays every trace as it was recorded, and the traces leave nothing out."""

import ast
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from packs.engine.behaviours import BEHAVIOURS, figures, maps, nodes
from packs.engine.kinds import KINDS
from packs.engine.loading import builtin_profile
from packs.playtest.kinds import record
from packs.runtime import fighters
from packs.runtime.fighters.state import Mode
from packs.runtime.look import on_phone
from packs.runtime.maps.mechanisms import movers
from tests.traces import files
from tests.traces.files import read_trace, trace_names
from tests.traces.recorder import AlteredTraces, record_traces
from tests.traces.scenes import scenes

WAYS = ("left", "right")
# These only serve the analysis of a map, and a match never calls them.
NOT_MOVES = {"fall_in", "drop_in", "level_reach", "above_knees", "contact"}


def traces_going(way, kinds=("map",)):
    return [read_trace(name) for name in trace_names() if name.startswith(kinds) and name.endswith(f"-{way}")]


def behaviours_in(traces):
    names = set()
    for trace in traces:
        shown = {block.id for block in on_phone(trace.content, trace.run.setup).blocks}
        for block in trace.content.blocks + trace.content.nodes:
            if block in trace.content.nodes or (block.id in shown and block.is_for(trace.run.setup.gore)):
                names.update(behaviour.name for behaviour in block.behaviours)
    return names


def values_by_name(trace):
    """Return every value that each word of a map's trace takes."""
    values = {name: set() for name in trace.stored["names"]}
    for line in trace.stored["changes"]:
        for change in line.split():
            index, value = change.split("=")
            values[trace.stored["names"][int(index)]].add(int(value))
    return values


@pytest.mark.parametrize("name", trace_names())
def test_the_runtime_plays_a_trace_as_it_was_recorded(name):
    trace = read_trace(name)
    played = files.play(trace.content, trace.run)
    advice = (
        f"Undo the change, or raise simVersion and run `python -m tests.traces`: see {files.FOLDER}/README.md"
    )
    assert played["hashes"] == trace.stored["hashes"], advice
    assert played == trace.stored, advice


def test_every_trace_has_the_hashes_that_its_sim_version_first_had():
    known = json.loads(files.VERSIONS.read_bytes())[str(builtin_profile().sim_version)]
    assert sorted(key for key in known if " look " not in key) == trace_names()
    for trace in map(read_trace, trace_names()):
        for key, hash in files.version_entries(trace.name, trace.content, trace.stored).items():
            assert known.get(key) == hash, f"{key}: run `python -m tests.traces`."


def test_the_recorder_alters_a_trace_only_under_a_new_sim_version(tmp_path, monkeypatch):
    trace = read_trace("map-spin-left")
    monkeypatch.setattr(files, "VERSIONS", Path(shutil.copy(files.VERSIONS, tmp_path)))
    monkeypatch.setattr(files, "TRACES", tmp_path / "traces")
    monkeypatch.setattr(movers, "to_nearest", lambda numerator, denominator: numerator // denominator)
    with pytest.raises(AlteredTraces, match=r"map-spin-left.*raise simVersion"):
        record_traces({trace.name: (trace.content, trace.run)})
    assert not files.TRACES.exists()

    old = trace.content.profile.sim_version
    content = replace(trace.content, profile=replace(trace.content.profile, sim_version=old + 1))
    record_traces({trace.name: (content, trace.run)})
    versions = json.loads(files.VERSIONS.read_bytes())
    assert versions[str(old)][trace.name] == trace.stored["stateHash"] != versions[str(old + 1)][trace.name]


def test_every_scene_has_been_recorded_as_it_is_written():
    for name, (content, run) in scenes().items():
        assert name in trace_names(), "Run `python -m tests.traces`."
        trace = read_trace(name)
        assert (trace.content.hash, trace.run) == (content.hash, run), "A trace never changes: add a scene."


def test_every_behaviour_has_a_trace():
    assert behaviours_in(map(read_trace, trace_names())) == BEHAVIOURS.keys()


@pytest.mark.parametrize("way", WAYS)
def test_every_behaviour_that_changes_play_or_moves_a_figure_has_a_trace_each_way(way):
    wanted = {behaviour.name for behaviour in maps.BEHAVIOURS + nodes.BEHAVIOURS + figures.BEHAVIOURS}
    assert wanted - behaviours_in(traces_going(way, tuple(KINDS))) == set()


@pytest.mark.parametrize("way", WAYS)
def test_every_output_of_every_behaviour_fires_each_way(way):
    fired = set()
    for trace in traces_going(way):
        values = values_by_name(trace)
        for owner in trace.content.blocks + trace.content.nodes:
            for behaviour in owner.behaviours:
                for signal in BEHAVIOURS[behaviour.name].outputs:
                    of_block = values.get(f"block.{owner.id}.{behaviour.name}.out.{signal}")
                    if of_block or values.get(f"node.{owner.id}.{behaviour.ports.get(signal)}"):
                        fired.add(f"{behaviour.name}.{signal}")
    wanted = set()
    for behaviour in maps.BEHAVIOURS + nodes.BEHAVIOURS:
        wanted.update(f"{behaviour.name}.{signal}" for signal in behaviour.outputs)
    assert wanted - fired == set()


@pytest.mark.parametrize("way", WAYS)
def test_every_move_of_the_fighter_is_made_each_way(way):
    folder = Path(fighters.__file__).parent
    moves = set()
    for file in folder.glob("*.py"):
        tree = ast.parse(file.read_text())
        moves.update((file.name, each.name) for each in ast.walk(tree) if isinstance(each, ast.FunctionDef))
    called = set()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
    try:
        for trace in traces_going(way):
            list(record(trace.content, trace.run))
    finally:
        sys.setprofile(None)
    made = {(Path(code.co_filename).name, code.co_name) for code in called}
    assert {name for _, name in moves - made} == NOT_MOVES

    modes = set()
    for trace in traces_going(way):
        modes |= values_by_name(trace).get("fighter.0.mode", set())
    assert modes == set(Mode) - {Mode.WAITING}


def test_the_traces_that_go_left_are_at_negative_coordinates():
    for trace in traces_going("left"):
        ((_, frame),) = trace.content.having("frame")
        assert max(frame.slots["x1"], frame.slots["y1"]) < 0
