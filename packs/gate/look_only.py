"""Checks that conditions and variance change only how a pack looks, since they differ from phone to phone."""

from collections.abc import Iterator, Mapping, Set

from packs.analysis.flood_fill import flood_fill
from packs.base.findings import Finding
from packs.base.hints import choose, quoted
from packs.gate.report import Check
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import ByGore
from packs.runtime.variation import can_vary, hangs_on


def check_look_only(content: Content) -> Iterator[Check]:
    """Yield the check that no condition or variance changes play. A pack that has neither gets no check."""
    varying = [*content.having("condition"), *content.having("variance")]
    if not varying:
        return
    blocks_by_id = {block.id: block for block in content.blocks}
    needed_ids = _ids_needed_for_play(blocks_by_id)
    findings = []
    for block, behaviour in varying:
        if _differs_by_gore(block, behaviour):
            findings.append(_differs_by_gore_finding(block))
        elif behaviour.name == "condition":
            findings.extend(_condition_findings(block, behaviour, needed_ids))
        else:
            findings.extend(_variance_findings(block, behaviour, blocks_by_id))
    summary = "Conditions and variance may change how it looks, and nothing else."
    yield Check.of("look-only", summary, findings)


def _ids_needed_for_play(blocks_by_id: Mapping[str, BoundBlock]) -> set[str]:
    """Return the ids of the `sim` blocks, and of all the blocks that they depend on."""
    sim_ids = [block.id for block in blocks_by_id.values() if block.spec.effect == "sim"]
    return set(flood_fill(sim_ids, lambda block_id: blocks_by_id.keys() & hangs_on(blocks_by_id[block_id])))


def _differs_by_gore(block: BoundBlock, behaviour: BoundBehaviour) -> bool:
    """Return whether a block is only for some gore levels, or its behaviour has a value for each level."""
    return bool(block.gore) or any(isinstance(value, ByGore) for value in behaviour.slots.values())


def _differs_by_gore_finding(block: BoundBlock) -> Finding:
    return Finding(
        rule="look-only",
        path=block.path,
        found=f"{block.id} differs by gore level, and it is decided once for all three",
        hint='Write it once for all levels, and put "gore" on the blocks that it names.',
    )


def _condition_findings(
    block: BoundBlock, condition: BoundBehaviour, needed_ids: Set[str]
) -> Iterator[Finding]:
    """Yield a finding for each block that a condition can hide, but that play needs."""
    for slot in ("show", "otherwise"):
        for index, target_id in enumerate(condition.slots[slot]):
            if target_id not in needed_ids:
                continue
            yield Finding(
                rule="look-only",
                path=block.path + condition.pointer(slot, index),
                found=f"{target_id} changes play, or a block that does depends on it, so every phone must have it",
                allowed="blocks that only look",
                hint=f"Take {target_id} out of this list. To make play depend on chance, use the logic graph.",
            )


def _variance_findings(
    block: BoundBlock, variance: BoundBehaviour, blocks_by_id: Mapping[str, BoundBlock]
) -> Iterator[Finding]:
    """Yield a finding for each block in which a variance names a parameter that may not vary."""
    param = variance.slots["parameter"]
    for index, target_id in enumerate(variance.slots["blocks"]):
        target = blocks_by_id[target_id]
        if can_vary(target, param):
            continue
        allowed_params = [name for name in target.spec.params if can_vary(target, name)]
        if allowed_params:
            allowed = ", ".join(allowed_params)
            hint = f"Name another parameter. {choose(param, allowed_params)}"
        else:
            allowed = None
            hint = f"Take {target_id} out of this list."
        yield Finding(
            rule="look-only",
            path=block.path + variance.pointer("blocks", index),
            found=f"{target_id} has no `look` number or colour named {quoted(param)}",
            allowed=allowed,
            hint=hint,
        )
