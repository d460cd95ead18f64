import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packs.analysis.formula_ranges import formula_range
from packs.base.rng import Stream
from packs.model.document import ByGore
from packs.model.formula import OPERATIONS, Constant, Formula, Input, to_fixed, to_stored
from packs.runtime.values import Env, evaluate, resolve, sample
from tests.support.arenas import arena_content, belt, formula, light

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text())


def speed(expr):
    return arena_content(belt(formula(expr, "3m/s"))).blocks[-1].p["speed"]


def test_the_evaluator_agrees_with_vectors_computed_in_c():
    assert len(VECTORS["operations"]) >= 64
    assert {name for name, _, _ in VECTORS["operations"]} == set(OPERATIONS)
    for name, operands, expected in VECTORS["operations"]:
        # An angle is stored in 1/65536 turn, so its result is the Q16.16 value itself.
        program = Formula(
            nodes=(*(Constant(each, "angle") for each in operands), name), unit="angle", fallback=0
        )
        assert evaluate(program, Env()) == expected, (name, operands)


def test_a_stream_agrees_with_one_computed_in_c():
    stream = Stream.named(*VECTORS["stream"]["ids"])
    assert [f"{stream.draw():016x}" for _ in range(4)] == VECTORS["stream"]["draws"]


@pytest.mark.parametrize(("alive", "expected"), [(0, 2000), (3, 3500), (8, 5000)])
def test_a_formula_gives_stored_units(alive, expected):
    assert (
        evaluate(speed("clamp(2m/s + alive * 0.5m/s, 2m/s, 5m/s)"), Env(inputs={"alive": alive})) == expected
    )


def test_with_formulas_off_or_an_input_unknown_it_is_worth_its_else():
    assert evaluate(speed("alive * 1m/s"), Env(inputs={"alive": 1}, formulas=False)) == 3000
    assert evaluate(speed("alive * 1m/s"), Env()) == 3000


def test_the_result_stays_within_the_parameters_bounds():
    assert [evaluate(speed("(alive - 4) * 100m/s"), Env(inputs={"alive": n})) for n in (0, 8)] == [
        -5000,
        5000,
    ]


def test_time_comes_from_the_tick_count_and_does_not_drift():
    gate = speed("step(500.2s, time) * 1m/s")
    assert [evaluate(gate, Env(inputs={"time": tick})) for tick in (30_011, 30_012)] == [0, 1000]


def test_conversions_round_ties_away_from_zero():
    assert [to_stored(half, "count") for half in (32768, -32768, 163840)] == [1, -1, 3]


@given(st.sampled_from(["length", "time", "angle", "plain", "count"]), st.integers(-32767, 32767))
def test_a_stored_value_survives_q16(unit, stored):
    assert to_stored(to_fixed(stored, unit), unit) == stored


def test_the_tier_comes_from_the_phone():
    radius = arena_content(light(radius=formula("1m + tier * 1m", "2m"))).blocks[-1].p["radius"]
    assert [resolve(radius, Env(tier=tier)) for tier in ("low", "medium", "high")] == [1000, 2000, 3000]


def test_gore_and_formulas_are_resolved_at_any_depth():
    value = ({"size": ByGore({"low": 1, "medium": speed("alive * 1m/s"), "extreme": 3})},)
    assert resolve(value, Env(inputs={"alive": 2})) == ({"size": 2000},)
    assert resolve(value, Env(gore="extreme")) == ({"size": 3},)


@pytest.mark.parametrize(
    ("ease", "quarter"), [("linear", 400), ("step", 0), ("in", 100), ("out", 700), ("inOut", 250)]
)
def test_an_ease_leads_into_its_key(ease, quarter):
    keys = ({"at": 10, "value": 0, "ease": "linear"}, {"at": 50, "value": 1600, "ease": ease})
    assert [sample(keys, tick) for tick in (0, 10, 20, 50, 99)] == [0, 0, quarter, 1600, 1600]


def test_points_and_colours_blend_and_names_hold():
    keys = (
        {"at": 0, "value": ((0, 10), "#000000ff", "calm")},
        {"at": 2, "value": ((10, 0), "#ff0000ff", "smug")},
    )
    assert sample(keys, 1) == ((5, 5), "#800000ff", "calm")


def programs():
    leaves = st.just((Input("x", "angle"),)) | st.integers(-(2**19), 2**19).map(
        lambda n: (Constant(n, "angle"),)
    )

    def call(inner):
        return st.sampled_from(sorted(OPERATIONS)).flatmap(
            lambda name: st.tuples(*[inner] * OPERATIONS[name][0]).map(lambda each: (*sum(each, ()), name))
        )

    return st.recursive(leaves, call, max_leaves=8)


@given(programs(), st.integers(-200_000, 300_000))
def test_a_value_never_leaves_its_formulas_range(nodes, x):
    program = Formula(nodes=nodes, unit="angle", fallback=0)
    low, high = formula_range(program, {"x": {"min": -200_000, "max": 300_000}})
    assert low <= evaluate(program, Env(inputs={"x": x})) <= high
    assert Formula.from_json(json.loads(json.dumps(program.to_json()))) == program
