"""A tick's words and their hash, and what a phone of each tier and gore level shows."""

from itertools import product

import pytest

from packs.base.rng import Stream
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.playtest.kinds import record
from packs.playtest.recording import Run, RunHashes
from packs.runtime.look import Look, Setup, on_phone
from packs.runtime.state_hash import NO_VALUE, RunHash, signed, state_bytes, text_word, tick_hash
from tests.support.maps import BOTH_ENDS, FLOOR, block, content
from tests.traces.files import read_trace, trace_names

SCRIPT = "0t:input:0:right+jump"


def test_the_bytes_and_the_hashes_are_the_documented_ones():
    assert (
        state_bytes([1, -2, NO_VALUE]).hex() == "0100000000000000" + "feffffffffffffff" + "0000000000000080"
    )
    # CRC-32 of "12345678", and FNV-1a of "a", are published test vectors.
    assert tick_hash([int.from_bytes(b"12345678", "little")]) == 0x9AE0DAAF
    assert text_word("a") == signed(0xAF63DC4C8601EC8C) < 0
    run = RunHash()
    run.add(ord("a"))
    assert str(run) == "af63dc4c8601ec8c"


def weather(id, **p):
    return block(id, "weather", kind="rain", **p)


def test_the_tier_and_the_gore_level_change_the_look_and_never_the_state():
    by_gore = {"gore": {"low": "#111", "medium": "#222", "extreme": "#333"}}
    rain = weather("rain", colour=by_gore, density={"expr": "tier * 0.3", "else": 0.5})
    arena = content(FLOOR, BOTH_ENDS, rain)
    runs = [Run(SCRIPT, 10, Setup(tier=tier, gore=gore)) for tier, gore in product(TIERS, GORE_LEVELS)]
    hashes = [RunHashes(record(arena, run)) for run in runs]
    assert len({str(each.state) for each in hashes}) == 1
    assert len({str(each.look) for each in hashes}) == len(runs)


def test_a_look_formula_is_worth_its_else_with_formulas_off():
    arena = content(FLOOR, weather("rain", density={"expr": "time / 2s", "else": 0.1}))
    assert Look(arena, Setup()).words({"time": 60})[1:] == [5000]
    assert Look(arena, Setup(formulas=False)).words({"time": 60})[1:] == [1000]


def test_the_budget_drops_look_blocks_and_never_sim_ones():
    doors = [block(f"door-{number}", "door", 0, 0, 1, 1) for number in range(250)]
    arena = content(FLOOR, *doors, weather("rain"), weather("kept", droppable=False))

    def left_out(tier):
        return {each.id for each in arena.blocks} - {
            each.id for each in on_phone(arena, Setup(tier=tier)).blocks
        }

    assert left_out("low") == {"rain"}
    assert left_out("high") == set()


def memory_of(match):
    """Return all that a match's mechanisms, nodes and fighters remember, whether or not the layout lists it."""

    def plain(value):
        if isinstance(value, Stream):
            return value.first, value.second
        if isinstance(value, dict):
            return sorted((key, plain(inner)) for key, inner in value.items() if plain(inner))
        return getattr(value, "id", value)

    memory = {}
    for running in match.world.running:
        for name, mechanism in running.mechanisms.items():
            own = {key: value for key, value in vars(mechanism).items() if key not in ("status", "slots")}
            memory[f"block.{running.id}.{name}."] = repr(plain(own))
        memory[f"block.{running.id}."] = repr(running.status)
    for number, fighter in enumerate(match.fighters):
        memory[f"fighter.{number}."] = repr([plain(getattr(fighter, name)) for name in fighter.__slots__])
    return memory


@pytest.mark.parametrize(
    "name", [name for name in trace_names() if name.startswith("map-") and name.endswith("-left")]
)
def test_the_words_hold_all_that_a_match_remembers(name):
    """Equal words must mean equal memory, or a snapshot could not restore a match."""
    trace = read_trace(name)
    recording = record(trace.content, trace.run)
    seen = {}
    for tick in recording:
        words = dict(zip(recording.names(), [*tick.state, *tick.look], strict=True))
        for owner, memory in memory_of(recording.match).items():
            own_words = tuple(word for word_name, word in words.items() if word_name.startswith(owner))
            assert seen.setdefault((owner, own_words), memory) == memory
