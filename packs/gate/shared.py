"""Conditions and variance differ from phone to phone, so they may touch only what is `look`."""

from collections.abc import Iterator, Mapping

from packs.base.findings import Finding, pointer
from packs.base.wording import choose, quoted
from packs.gate.report import Check
from packs.model.content import Bound, Content, Part
from packs.sim.shared import can_vary, hangs_on


def check_shared(content: Content) -> Iterator[Check]:
    conditions, variances = list(content.having("condition")), list(content.having("variance"))
    if conditions or variances:
        parts = {part.id: part for part in content.parts}
        needed = {id for part in content.parts if part.spec.effect == "sim" for id in hangs_on(part)}
        findings = [
            *(each for part, bound in conditions for each in _check_condition(part, bound, parts, needed)),
            *(each for part, bound in variances for each in _check_variance(part, bound, parts)),
        ]
        yield Check.of(
            "look-only", "Conditions and variance may change how it looks, and nothing else.", findings
        )


def _at(part: Part, bound: Bound, slot: str, index: int) -> str:
    return part.path + pointer("p", bound.params.get(slot, slot), index)


def _check_condition(
    part: Part, bound: Bound, parts: Mapping[str, Part], needed: set[str]
) -> Iterator[Finding]:
    for slot in ("show", "otherwise"):
        for index, id in enumerate(bound.slots[slot]):
            if parts[id].spec.effect != "look" or id in needed:
                yield Finding(
                    rule="look-only",
                    path=_at(part, bound, slot, index),
                    found=f"{id} changes play, or a block that does depends on it, so every phone must have it",
                    allowed="blocks that only look",
                    hint=f"Take {id} out of this list. To make play depend on chance, use the logic graph.",
                )


def _check_variance(part: Part, bound: Bound, parts: Mapping[str, Part]) -> Iterator[Finding]:
    name = bound.slots["parameter"]
    for index, id in enumerate(bound.slots["blocks"]):
        if not can_vary(parts[id], name):
            fitting = [each for each in parts[id].spec.params if can_vary(parts[id], each)]
            yield Finding(
                rule="look-only",
                path=_at(part, bound, "blocks", index),
                found=f"{id} has no `look` number or colour named {quoted(name)}",
                allowed=", ".join(fitting) or None,
                hint=f"Name another parameter. {choose(name, fitting)}"
                if fitting
                else f"Take {id} out of this list.",
            )
