"""Finds the changes to blocks, nodes and wires between two packs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from packs.engine.tables import is_table
from packs.model.content import BoundBlock, Content
from packs.model.document import Endpoint, Wire
from packs.review.changes import Area, Change, compare_fields, value_change
from packs.review.diff_phrases import compare_phrases
from packs.review.diff_rows import compare_rows
from packs.review.diff_tiles import compare_tile_layers
from packs.review.format_values import join_words, type_and_mode
from packs.review.sentences import Describer

# These behaviours draw from a random stream that their block's id seeds, so a new id changes play.
_RANDOM_BEHAVIOURS = ("chance", "pick", "noise", "occasion", "supply")


def fingerprint(block: BoundBlock) -> str:
    """Return a key that two blocks share only if they are the same in everything but their ids."""
    return repr((block.spec.type, block.gore, block.p))


class BlockComparison:
    """Compares the blocks, nodes and wires of two packs, and follows blocks that were renamed."""

    def __init__(self, old: Content, new: Content) -> None:
        self._old = old
        self._new = new
        self._old_describer = Describer(old, in_full=True)
        self._new_describer = Describer(new, in_full=True)
        self._new_id_by_old_id = _find_renames((*old.blocks, *old.nodes), (*new.blocks, *new.nodes))

    def changes(self) -> Iterator[Change]:
        """Yield the changes to blocks, then to nodes, and then to wires."""
        yield from self._compare_lists("block", self._old.blocks, self._new.blocks)
        yield from self._compare_lists("logic", self._old.nodes, self._new.nodes)
        yield from self._compare_wires(self._old.document.wires, self._new.document.wires)

    def _new_id(self, old_id: str) -> str:
        """Return the id that a block of the old pack has in the new one."""
        return self._new_id_by_old_id.get(old_id, old_id)

    def _compare_lists(
        self, area: Area, old_blocks: Sequence[BoundBlock], new_blocks: Sequence[BoundBlock]
    ) -> Iterator[Change]:
        """Yield the blocks that were removed, then those added or changed, and then any change of order."""
        old_by_id = {self._new_id(block.id): block for block in old_blocks}
        new_by_id = {block.id: block for block in new_blocks}
        for block_id, block in old_by_id.items():
            if block_id not in new_by_id:
                words = self._old_describer.describe_block(block)
                yield Change(
                    area, "removed", block_id, f"Removed: {words}", _changes_play(block), before=words
                )
        for block_id, block in new_by_id.items():
            if block_id in old_by_id:
                yield from self._compare_block(area, old_by_id[block_id], block)
            else:
                words = self._new_describer.describe_block(block)
                yield Change(area, "added", block_id, f"Added: {words}", _changes_play(block), after=words)

        old_order = [block_id for block_id in old_by_id if block_id in new_by_id]
        new_order = [block_id for block_id in new_by_id if block_id in old_by_id]
        if old_order != new_order:
            moved = _part_that_differs(old_order, new_order)
            sentence = f"They are listed in another order, from {moved[0]} on: {', '.join(moved)}."
            yield Change(area, "changed", "order", sentence)

    def _compare_block(self, area: Area, old: BoundBlock, new: BoundBlock) -> Iterator[Change]:
        """Yield the changes to one block: a new id, a new type or mode, or else its parameters and gore."""
        if old.id != new.id:
            is_random = any(map(new.behaviour, _RANDOM_BEHAVIOURS))
            sentence = f"{old.id} is now called {new.id}."
            yield Change(area, "renamed", new.id, sentence, is_random, before=old.id, after=new.id)
        elif type_and_mode(old) != type_and_mode(new):
            before = self._old_describer.describe_block(old)
            after = self._new_describer.describe_block(new)
            affects_play = _changes_play(old) or _changes_play(new)
            yield Change(area, "changed", new.id, f"Was: {before} Now: {after}", affects_play, before, after)
        elif is_table(new.spec):
            yield from compare_rows(old, new)
        else:
            if new.behaviour("phrases"):
                yield from compare_phrases(old, new)
            elif new.behaviour("tiling"):
                yield from compare_tile_layers(old, new)
            else:
                yield from compare_fields(area, new.id, new.spec.params, old.p, new.p, new.spec.effect)
            if old.gore != new.gore:
                yield value_change(area, f"{new.id}.gore", _gore_in_words(old), _gore_in_words(new))

    def _compare_wires(self, old_wires: Sequence[Wire], new_wires: Sequence[Wire]) -> Iterator[Change]:
        """Yield the wires that were removed or added, and then any change of order."""
        old_by_renamed = {self._with_new_ids(wire): wire for wire in old_wires}
        new_set = set(new_wires)
        for renamed, wire in old_by_renamed.items():
            if renamed not in new_set:
                sentence = f"Wire removed: {self._old_describer.describe_wire(wire)}"
                yield Change("logic", "removed", _wire_name(wire), sentence, affects_play=True)
        for wire in new_wires:
            if wire not in old_by_renamed:
                sentence = f"Wire added: {self._new_describer.describe_wire(wire)}"
                yield Change("logic", "added", _wire_name(wire), sentence, affects_play=True)
        old_order = [_wire_name(wire) for wire in old_by_renamed if wire in new_set]
        new_order = [_wire_name(wire) for wire in new_wires if wire in old_by_renamed]
        if old_order != new_order:
            moved = ", ".join(_part_that_differs(old_order, new_order))
            yield Change("logic", "changed", "wires", f"The wires are listed in another order: {moved}.")

    def _with_new_ids(self, wire: Wire) -> Wire:
        """Return a wire of the old pack as it would be written after the renames."""
        source = Endpoint(self._new_id(wire.source.owner), wire.source.port)
        target = Endpoint(self._new_id(wire.target.owner), wire.target.port)
        return Wire(source, target)


def _find_renames(old_blocks: Sequence[BoundBlock], new_blocks: Sequence[BoundBlock]) -> Mapping[str, str]:
    """Map old id to new id wherever one block went and another came that is the same in all else."""
    old_ids = {block.id for block in old_blocks}
    new_ids = {block.id for block in new_blocks}
    added_ids_by_fingerprint: dict[str, list[str]] = defaultdict(list)
    for block in new_blocks:
        if block.id not in old_ids:
            added_ids_by_fingerprint[fingerprint(block)].append(block.id)
    renames = {}
    for block in old_blocks:
        if block.id in new_ids:
            continue
        candidates = added_ids_by_fingerprint[fingerprint(block)]
        if candidates:
            renames[block.id] = candidates.pop(0)
    return renames


def _part_that_differs(old_order: Sequence[str], new_order: Sequence[str]) -> Sequence[str]:
    """Return the new order from the first to the last place at which it differs from the old one."""
    places = [index for index, name in enumerate(new_order) if name != old_order[index]]
    return new_order[places[0] : places[-1] + 1]


def _wire_name(wire: Wire) -> str:
    return f"{wire.source} -> {wire.target}"


def _changes_play(block: BoundBlock) -> bool:
    return block.spec.effect == "sim"


def _gore_in_words(block: BoundBlock) -> str:
    """Return the gore levels that show a block, in words."""
    if not block.gore:
        return "every level"
    return join_words(block.gore)
