"""Works out what a block's formulas are worth at the moment that the page shows."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from packs.animation.playback import Conditions, Playback
from packs.engine.specs import TIERS, Tier
from packs.model.content import Content
from packs.model.document import ByGore
from packs.model.formula import Formula
from packs.runtime.values import Env, evaluate
from packs.runtime.variation import with_draws
from studio_cli.editor.calls import Call
from studio_cli.editor.drafts import content_with_draft
from studio_cli.editor.live_runs import live_inputs
from studio_cli.editor.scenes import Reels, read_options
from studio_cli.pictures.flags import MAX_TICK


def get_formula_values(call: Call) -> dict[str, int]:
    """Return each formula of the `block` at `tick`, in stored units, by its place, such as `glow.radius`.

    With `draft`, a list of commands, they are the formulas that those would give it.
    """
    seed = call.get("seed", int, 0)
    tick = call.tick("tick", MAX_TICK)
    content = with_draws(content_with_draft(call), seed=seed)
    value_of = _evaluator(call, content, tick, seed, call.choice("tier", TIERS, "high"))
    for block in (*content.blocks, *content.nodes):
        if block.id == call.get("block", str):
            return {".".join(steps): value_of(formula) for steps, formula in _formulas_in(block.p, ())}
    return {}


def _evaluator(call: Call, content: Content, tick: int, seed: int, tier: Tier) -> Callable[[Formula], int]:
    """Return a function that gives a formula's value at this tick."""
    if content.kind.has_match:
        inputs = live_inputs(call) or _inputs_on_canvas(call, call.document().content, tick)

        def value_of(formula: Formula) -> int:
            known = inputs
            # A match measures only the distances that its formulas name, so a draft may need a match of its own.
            if any(node.name == "distance" and node.key not in inputs for node in formula.inputs):
                known = {**_inputs_on_canvas(call, content, tick), **inputs}
            return evaluate(formula, Env(inputs=known, tier=tier))

        return value_of
    playback = Playback(content, Conditions(tier=tier, seed=seed))
    return lambda formula: int(playback.evaluate(formula, tick))


def _inputs_on_canvas(call: Call, content: Content, tick: int) -> Mapping[str, int]:
    """Return what formulas read at a tick of the match that the canvas shows."""
    reels = call.page.keep(Reels)
    with reels.lock:
        return reels.on_canvas(content, read_options(call)).inputs(tick)


def _formulas_in(value: Any, steps: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Formula]]:
    """Yield each formula in a compiled value, with the steps that lead to it as the value is written."""
    if isinstance(value, Formula):
        yield steps, value
    elif isinstance(value, ByGore):
        yield from _formulas_in(value.levels, (*steps, "gore"))
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _formulas_in(inner, (*steps, name))
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _formulas_in(item, (*steps, str(index)))
