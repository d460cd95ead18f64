"""Conditions and variance differ from phone to phone, so they may touch only what is `look`."""

from collections.abc import Iterator, Mapping, Set

from packs.base.findings import Finding
from packs.base.hints import choose, quoted
from packs.gate.report import Check
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import ByGore
from packs.runtime.variation import can_vary, hangs_on


def check_shared(content: Content) -> Iterator[Check]:
    varying = [*content.having("condition"), *content.having("variance")]
    if not varying:
        return
    parts = {part.id: part for part in content.blocks}
    needed = _needed_for_play(parts)
    findings: list[Finding] = []
    for part, bound in varying:
        if part.gore or any(isinstance(value, ByGore) for value in bound.slots.values()):
            found = f"{part.id} differs by gore level, and it is decided once for all three"
            hint = 'Write it once for all levels, and put "gore" on the blocks that it names.'
            findings.append(Finding(rule="look-only", path=part.path, found=found, hint=hint))
        elif bound.name == "condition":
            findings += _check_condition(part, bound, needed)
        else:
            findings += _check_variance(part, bound, parts)
    yield Check.of(
        "look-only", "Conditions and variance may change how it looks, and nothing else.", findings
    )


def _needed_for_play(parts: Mapping[str, BoundBlock]) -> set[str]:
    """The `sim` blocks, and all that they hang on."""
    pending = [part.id for part in parts.values() if part.spec.effect == "sim"]
    needed = set(pending)
    while pending:
        found = (set(hangs_on(parts[pending.pop()])) & parts.keys()) - needed
        needed |= found
        pending += found
    return needed


def _check_condition(part: BoundBlock, bound: BoundBehaviour, needed: Set[str]) -> Iterator[Finding]:
    for slot in ("show", "otherwise"):
        for index, id in enumerate(bound.slots[slot]):
            if id in needed:
                yield Finding(
                    rule="look-only",
                    path=part.path + bound.pointer(slot, index),
                    found=f"{id} changes play, or a block that does depends on it, so every phone must have it",
                    allowed="blocks that only look",
                    hint=f"Take {id} out of this list. To make play depend on chance, use the logic graph.",
                )


def _check_variance(
    part: BoundBlock, bound: BoundBehaviour, parts: Mapping[str, BoundBlock]
) -> Iterator[Finding]:
    name = bound.slots["parameter"]
    for index, id in enumerate(bound.slots["blocks"]):
        if not can_vary(parts[id], name):
            fitting = [each for each in parts[id].spec.params if can_vary(parts[id], each)]
            yield Finding(
                rule="look-only",
                path=part.path + bound.pointer("blocks", index),
                found=f"{id} has no `look` number or colour named {quoted(name)}",
                allowed=", ".join(fitting) or None,
                hint=f"Name another parameter. {choose(name, fitting)}"
                if fitting
                else f"Take {id} out of this list.",
            )
