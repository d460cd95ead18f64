"""Tells which block is which: in the last import, in the new one, and in the document."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from packs.importers.tiled.update.record import TYPE, RecordedBlock, checksums_of, values_of
from packs.runtime.points import distance

# A block that still has the same value for one of these is in the same place.
_PLACES = ("at", "from", "points")
# Where many boxes have one size, they say little about how far the map has moved, and would take long to compare.
_MAX_BOXES_OF_ONE_SIZE = 30
_MIN_BOXES_MOVED = 2

# Says how well an old block fits a new one. It is 0 if they cannot be the same.
_Score = Callable[[RecordedBlock, RecordedBlock], float]


def match_imports(old: Sequence[RecordedBlock], new: Sequence[RecordedBlock]) -> dict[str, str]:
    """Return, by the id of each new block that the last import also made, the id that it had then.

    An object has a number in Tiled. Ground has none, so it is known by its values, then by how much it overlaps,
    and lastly by its size.
    """
    old_ids: dict[str, str] = {}

    def pair_up(group_of: Callable[[RecordedBlock], Hashable], score: _Score) -> None:
        paired = set(old_ids.values())
        old_by_group = defaultdict(list)
        for block in old:
            if block.id not in paired:
                old_by_group[block.source, group_of(block)].append(block)
        pairs = []
        for block in new:
            if block.id not in old_ids:
                for old_block in old_by_group[block.source, group_of(block)]:
                    fit = score(old_block, block)
                    if fit > 0:
                        pairs.append((fit, block.id, old_block.id))
        old_ids.update(_take_best_pairs(pairs))

    pair_up(lambda block: frozenset(block.checksums.items()), lambda _old, _new: 1)
    pair_up(lambda _block: None, _share_overlapping)
    pair_up(_size_of, _nearness)
    pair_up(lambda _block: None, _is_one_thing)
    return old_ids


def find_renamed(
    recorded: Sequence[RecordedBlock], blocks: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """Return the new id of each recorded block that was renamed in a text editor. `blocks` are the document's.

    Such a block has a new id, the same type, and either the same place or most of the same values.
    """
    recorded_ids = {block.id for block in recorded}
    missing = [block for block in recorded if block.id not in blocks]
    pairs = []
    for block_id, block in blocks.items():
        if block_id in recorded_ids or not missing:
            continue
        checksums = checksums_of(values_of(block))
        for candidate in missing:
            same = {name for name, text in candidate.checksums.items() if checksums.get(name) == text}
            share = (len(same) - 1) / max(len(candidate.checksums) - 1, 1)
            if TYPE in same and (share > 1 / 2 or same.intersection(_PLACES)):
                pairs.append((share, candidate.id, block_id))
    return _take_best_pairs(pairs)


def find_shift(old: Sequence[RecordedBlock], new: Sequence[RecordedBlock]) -> tuple[int, int]:
    """Return how far most of the blocks have moved together, in millimetres. It is (0, 0) if they have not."""
    old_boxes = defaultdict(list)
    for block in old:
        if block.box:
            old_boxes[block.source, _size_of(block)].append(block.box)
    votes: Counter[tuple[int, int]] = Counter()
    for block in new:
        boxes = old_boxes.get((block.source, _size_of(block)), [])
        if block.box and len(boxes) <= _MAX_BOXES_OF_ONE_SIZE:
            votes.update((block.box.x0 - box.x0, block.box.y0 - box.y0) for box in boxes)
    old_box_count = sum(map(len, old_boxes.values()))
    for shift, count in votes.most_common(1):
        if count > votes[0, 0] and count >= min(_MIN_BOXES_MOVED, old_box_count):
            return shift
    return 0, 0


def _take_best_pairs(pairs: list[tuple[float, str, str]]) -> dict[str, str]:
    """Choose pairs of ids, those with the highest score first, so that no id is in two."""
    chosen: dict[str, str] = {}
    taken = set()
    for _, first, second in sorted(pairs, key=lambda pair: -pair[0]):
        if first not in chosen and second not in taken:
            chosen[first] = second
            taken.add(second)
    return chosen


def _size_of(block: RecordedBlock) -> tuple[int, int] | None:
    if block.box is None:
        return None
    return block.box.width, block.box.height


def _share_overlapping(old: RecordedBlock, new: RecordedBlock) -> float:
    """Return the area that two blocks' boxes share, over the area that they cover together."""
    if old.box is None or new.box is None or not old.box.overlaps(new.box):
        return 0
    shared_width = min(old.box.x1, new.box.x1) - max(old.box.x0, new.box.x0)
    shared_height = min(old.box.y1, new.box.y1) - max(old.box.y0, new.box.y0)
    shared_area = shared_width * shared_height
    total_area = old.box.width * old.box.height + new.box.width * new.box.height - shared_area
    return shared_area / max(total_area, 1)


def _nearness(old: RecordedBlock, new: RecordedBlock) -> float:
    if old.box is None or new.box is None:
        return 1
    return 1 / (1 + distance(old.box.middle, new.box.middle))


def _is_one_thing(old: RecordedBlock, _new: RecordedBlock) -> float:
    """Return 1 for an object or a layer's tiles, which stay themselves however much they change."""
    return float(old.source.startswith(("object ", "art of object ", "tiles ", "image ")))
