"""Finds a person's limbs, spine and head in a skeleton, by its shape.

Names are no guide: `LeftShoulder` may be a collarbone or an arm. The limbs are the two longest pairs of
similar branches. The legs fork nearer the root than the arms, and the head is the other branch that rises from
where the arms fork. A limb's long bones are the two straight runs that fill its middle.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.importers.bvh.bone_tree import BoneTree, TipPair
from packs.importers.bvh.reading import Node
from packs.importers.bvh.sampling import Frame, spread_sample

_FRAMES_MEASURED = 60
# How many branches are tried as limbs: four limbs, a head, and room for tails, props and helper bones.
_MAX_BRANCHES = 12
_MIN_LIMB_NODES = 3
_MAX_LIMB_NODES = 32
# In a pair of limbs, the shorter is at least this share of the longer.
_MIN_LENGTH_RATIO = 0.8
# The largest usual share of a limb before its long bones (a collarbone), and after them (a hand).
# Lengths alone mislead, because a collarbone can be longer than a forearm.
_MAX_SHARE_BEFORE = 0.33
_MAX_SHARE_AFTER = 0.22


@dataclass(frozen=True, slots=True)
class Limb:
    """The nodes of an arm or a leg."""

    # The shoulder or the hip.
    top: int
    # The elbow or the knee.
    middle: int
    # The wrist or the ankle.
    low: int
    # The far end.
    tip: int


class Head(NamedTuple):
    """The nodes at the two ends of the head."""

    base: int
    top: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Anatomy:
    """Says which of a skeleton's nodes are which parts of a person."""

    hips: int
    arms: tuple[Limb, Limb]
    legs: tuple[Limb, Limb]
    # The node nearest to halfway up the spine. A skeleton may have none, and may have no head.
    waist: int | None
    head: Head | None
    # Every node on the way from the root to a hand, a foot or the head.
    used_nodes: frozenset[int]


def find_anatomy(nodes: Sequence[Node], frames: Sequence[Frame]) -> Anatomy:
    """Find the person in a skeleton. Raises Refusal if it does not have two arms and two legs."""
    tree = BoneTree(nodes, spread_sample(frames, _FRAMES_MEASURED))
    tips = tree.find_branch_tips(_MAX_BRANCHES)
    feet, hands = _find_feet_and_hands(tree, tips)
    hips = tree.find_fork(feet)
    chest = tree.find_fork(hands)
    limb_nodes = tree.branch_nodes(feet) | tree.branch_nodes(hands)
    head = _find_head(tree, tips, limb_nodes, hips, chest)
    used_nodes = set()
    for tip in (*feet, *hands):
        used_nodes.update(tree.path_to(tip))
    if head is not None:
        used_nodes.update(tree.path_to(head.top))
    return Anatomy(
        hips=hips,
        arms=_find_limbs(tree, hands),
        legs=_find_limbs(tree, feet),
        waist=_find_waist(tree, hips, chest),
        head=head,
        used_nodes=frozenset(used_nodes),
    )


def _find_feet_and_hands(tree: BoneTree, tips: list[int]) -> tuple[TipPair, TipPair]:
    """Return the tips of the legs, and those of the arms. Raises Refusal if there are not two pairs of limbs."""
    pairs = _find_limb_pairs(tree, tips)
    if len(pairs) < 2:
        raise Refusal(
            Finding(
                rule="not-a-person",
                found=f"The skeleton has {counted(len(pairs), 'pair')} of limbs",
                allowed="two arms and two legs, each of at least two bones",
                hint="Export the whole body of one person.",
            )
        )
    pairs.sort(key=lambda pair: min(tree.branch_lengths(pair)), reverse=True)
    longest = pairs[0]
    second_longest = pairs[1]
    # The legs fork nearer the root. If both pairs fork equally near it, the legs are the longer pair.
    if tree.depth[tree.find_fork(second_longest)] < tree.depth[tree.find_fork(longest)]:
        return second_longest, longest
    return longest, second_longest


def _find_limb_pairs(tree: BoneTree, tips: list[int]) -> list[TipPair]:
    """Return the pairs of branches that look like two matching limbs. No two pairs share a node."""

    def most_alike_then_longest(pair: TipPair) -> tuple[float, float]:
        # An arm with the spine can be as long as a leg, but never as exactly as the other leg is.
        shorter, longer = tree.branch_lengths(pair)
        return round(1 - shorter / longer, 2), -shorter

    candidates = [pair for pair in combinations(tips, 2) if _could_be_limbs(tree, pair)]
    pairs = []
    taken_nodes: set[int] = set()
    for pair in sorted(candidates, key=most_alike_then_longest):
        nodes = tree.branch_nodes(pair)
        if nodes.isdisjoint(taken_nodes):
            pairs.append(pair)
            taken_nodes.update(nodes)
    return pairs


def _could_be_limbs(tree: BoneTree, pair: TipPair) -> bool:
    """Return whether two branches have similar lengths, and each has as many nodes as a limb can have."""
    shorter, longer = tree.branch_lengths(pair)
    if longer <= 0 or shorter < _MIN_LENGTH_RATIO * longer:
        return False
    fork = tree.find_fork(pair)
    for tip in pair:
        node_count = len(tree.chain(fork, tip))
        if not _MIN_LIMB_NODES <= node_count <= _MAX_LIMB_NODES:
            return False
    return True


def _find_waist(tree: BoneTree, hips: int, chest: int) -> int | None:
    """Return the node between the hips and the chest that is nearest to halfway, if there is one."""
    halfway = (tree.depth[hips] + tree.depth[chest]) / 2
    spine = []
    for node in tree.path_to(chest):
        if tree.depth[hips] < tree.depth[node] < tree.depth[chest]:
            spine.append(node)
    return min(spine, key=lambda node: abs(tree.depth[node] - halfway), default=None)


def _find_head(tree: BoneTree, tips: list[int], limb_nodes: set[int], hips: int, chest: int) -> Head | None:
    """Return the longest branch that is no limb, leaves the upper half of the spine, and passes the chest."""
    halfway = (tree.depth[hips] + tree.depth[chest]) / 2
    candidates = []
    for tip in tips:
        if not limb_nodes.isdisjoint(tree.path_to(tip)):
            continue
        fork = tree.find_fork((tip, chest))
        if tree.depth[fork] >= halfway and tree.depth[tip] > tree.depth[chest]:
            candidates.append(tip)
    if not candidates:
        return None
    top = max(candidates, key=lambda tip: tree.depth[tip])
    chain = tree.chain(tree.find_fork((chest, top)), top)
    has_neck = len(chain) > 2
    if has_neck:
        return Head(base=chain[1], top=top)
    return Head(base=chain[0], top=top)


def _find_limbs(tree: BoneTree, pair: TipPair) -> tuple[Limb, Limb]:
    """Find the main joints of two matching limbs."""
    fork = tree.find_fork(pair)
    first_chain = tree.chain(fork, pair[0])
    second_chain = tree.chain(fork, pair[1])
    first_bends = tree.find_bends(first_chain)
    second_bends = tree.find_bends(second_chain)
    if len(first_chain) == len(second_chain):
        # Limbs that are built alike are read alike, so one that is held straight learns from the other.
        first_bends |= second_bends
        second_bends = first_bends
    return _find_limb(tree, first_chain, first_bends), _find_limb(tree, second_chain, second_bends)


def _find_limb(tree: BoneTree, chain: list[int], bends: set[int]) -> Limb:
    """Choose the three nodes of a chain that best mark its two long bones. `bends` are positions in the chain."""
    start = tree.depth[chain[0]]
    length = tree.depth[chain[-1]] - start
    # How far along the chain each node is, from 0 to 1.
    shares = [(tree.depth[node] - start) / length for node in chain]

    def score(positions: tuple[int, int, int]) -> tuple[float, float]:
        """Favour two long bones with little before and after them. In a tie, favour the shorter pair."""
        top = shares[positions[0]]
        middle = shares[positions[1]]
        low = shares[positions[2]]
        shorter_bone = min(middle - top, low - middle)
        excess = max(0, top - _MAX_SHARE_BEFORE) + max(0, 1 - low - _MAX_SHARE_AFTER)
        return round(shorter_bone - 2 * excess, 3), top - low

    candidates = []
    for top, middle, low in combinations(range(len(chain)), 3):
        # A long bone may pass through joints that never bend, such as those that only twist the skin.
        if bends.isdisjoint(range(top + 1, middle)) and bends.isdisjoint(range(middle + 1, low)):
            candidates.append((top, middle, low))
    top, middle, low = max(candidates, key=score)
    return Limb(chain[top], chain[middle], chain[low], chain[-1])
