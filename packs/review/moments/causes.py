"""Says why a block changed, by following back the wires that changed last."""

from collections import defaultdict
from collections.abc import Mapping

from packs.model.content import Content
from packs.model.document import Wire
from packs.review.sentences import Describer

# A longer chain is told from its end, where the block is.
_MAX_WIRES = 6


class Causes:
    """Explains the changes of one map's blocks."""

    def __init__(self, content: Content) -> None:
        self._describer = Describer(content)
        self._blocks_by_id = {block.id: block for block in content.blocks}
        self._nodes_by_id = {node.id: node for node in content.nodes}
        self._wires_by_target_id: dict[str, list[Wire]] = defaultdict(list)
        for wire in content.document.wires:
            self._wires_by_target_id[wire.target.owner].append(wire)

    def own_settings(self, block_id: str) -> str:
        """Describe the block itself, as the cause of what it does with no wire."""
        return self._describer.describe_block(self._blocks_by_id[block_id])

    def explain(self, block_id: str, change_ticks: Mapping[str, int]) -> str:
        """Return the cause of a block's change, from its origin on.

        `change_ticks` holds the tick on which each signal last changed. A signal that was never on is left out.
        """
        chain = self._trace_back(block_id, change_ticks)
        if not chain:
            return self.own_settings(block_id)
        sentences = []
        for wire in reversed(chain):
            if wire.source.owner in self._nodes_by_id:
                sentences.append(self._describer.describe_block(self._nodes_by_id[wire.source.owner]))
            sentences.append(self._describer.describe_wire(wire))
        return " ".join(sentences)

    def _trace_back(self, block_id: str, change_ticks: Mapping[str, int]) -> list[Wire]:
        """Return the wire into the block that changed last, then the same for that wire's source, and so on."""
        chain: list[Wire] = []
        owner = block_id
        while len(chain) < _MAX_WIRES:
            wires = [wire for wire in self._wires_by_target_id[owner] if str(wire.source) in change_ticks]
            if not wires:
                break
            latest = max(wires, key=lambda wire: change_ticks[str(wire.source)])
            if latest in chain:
                break
            chain.append(latest)
            owner = latest.source.owner
        return chain
