"""A formula that compiles reads back from its pack, and stays within its bounds whatever its inputs are."""

import re
from contextlib import suppress

from packs.base.findings import Refusal
from packs.base.units import LARGEST
from packs.documents.compiler.formulas.check import compile_formula
from packs.documents.compiler.formulas.parser import rename_id_in_formula
from packs.engine.specs import Param, bounds
from packs.model.formula import Formula
from packs.runtime.values import Env, evaluate
from tests.fuzz.target import Target, shipped_documents
from tests.fuzz.workshop import PROFILE

TRACED = ("packs.documents.compiler.formulas.", "packs.runtime.values", "packs.base.fixed")
_PARAMS = (
    Param(name="share", type="quantity", unit="plain", min=0, max=1),
    Param(name="speed", type="quantity", unit="length/s", min="-9m/s", max="9m/s"),
    Param(name="count", type="integer", min=0, max=100),
)
_SPECS = {
    "a": PROFILE.blocks["map.solid"],
    "c": PROFILE.nodes["logic.counter"],
    "t": PROFILE.nodes["logic.timer"],
}
_SEEDS = (
    b"distance(a, a) / timer(t)",
    b"clamp(counter(c) * -alive, 0, 50%)",
    b"lerp(1m/s, 2m/s, step(1s, time))",
)


def run(data: bytes) -> None:
    text = data.decode(errors="replace")
    assert rename_id_in_formula(text, "a", "a") == text
    for param in _PARAMS:
        with suppress(Refusal):
            formula = compile_formula(
                text, 0, param=param, effect="look", kind="map", profile=PROFILE, specs=_SPECS
            )
            assert Formula.from_json(formula.to_json()) == formula
            low, high = bounds(param)
            for value in (0, 1, -LARGEST, LARGEST):
                env = Env(inputs={each.key: value for each in formula.inputs})
                assert low <= evaluate(formula, env) <= high


TARGET = Target(
    run=run, seeds=lambda: [*_SEEDS, *re.findall(rb'"expr": "([^"]*)"', b"".join(shipped_documents()))]
)
