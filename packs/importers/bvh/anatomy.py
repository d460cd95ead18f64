"""Finds a person in a skeleton by its shape. Names are no guide: `LeftShoulder` may be a collarbone or an arm.

Limbs are the two longest pairs of like branches. Legs fork nearer the root than arms, and the head is what
else rises from where the arms fork. A limb's long bones are the two straight runs that fill its middle.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import median

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.importers.bvh.reading import Node
from packs.importers.bvh.sampling import Frame
from packs.importers.bvh.vectors import dot, minus, unit

# Branches that are tried as limbs: four limbs, a head, and room for tails, props and helper bones.
_BRANCHES = 12
_MAX_LIMB_NODES = 32
# How alike two branches' lengths must be, and the cosine under which a joint counts as bending.
_ALIKE, _STRAIGHT = 0.8, math.cos(math.radians(4))
# The shares of a limb that are usually before its long bones (a collarbone) and after them (a hand), at most.
# Lengths alone mislead, since a collarbone can be longer than a forearm.
_MAX_BEFORE, _MAX_AFTER = 0.33, 0.22


@dataclass(frozen=True, slots=True)
class Limb:
    """Nodes: the shoulder or hip, the elbow or knee, the wrist or ankle, and the far end."""

    top: int
    middle: int
    low: int
    tip: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Anatomy:
    hips: int
    arms: tuple[Limb, Limb]
    legs: tuple[Limb, Limb]
    # The node nearest to halfway up the spine, and the base and top of the head. A skeleton may lack either.
    waist: int | None
    head: tuple[int, int] | None
    # Every node on the way from the root to a hand, a foot or the head.
    used: frozenset[int]


def find_anatomy(nodes: Sequence[Node], frames: Sequence[Frame]) -> Anatomy:
    tree = _Tree(nodes, frames[:: max(1, len(frames) // 60)])
    tips = tree.branch_tips()
    pairs: list[tuple[int, int]] = []
    for pair in sorted(filter(tree.are_limbs, combinations(tips, 2)), key=tree.rank):
        if all(tree.apart(pair, other) for other in pairs):
            pairs.append(pair)
    if len(pairs) < 2:
        raise Refusal(
            Finding(
                rule="not-a-person",
                found=f"The skeleton has {counted(len(pairs), 'pair')} of limbs",
                allowed="two arms and two legs, each of at least two bones",
                hint="Export the whole body of one person.",
            )
        )
    longest = sorted(pairs, key=lambda pair: -tree.reach(pair)[0])[:2]
    feet, hands = sorted(longest, key=lambda pair: (tree.depth[tree.fork(pair)], -tree.reach(pair)[0]))
    hips, chest = tree.fork(feet), tree.fork(hands)
    limb_nodes = {node for pair in (feet, hands) for tip in pair for node in tree.below(tree.fork(pair), tip)}
    spine = [node for node in tree.path(chest) if tree.depth[hips] < tree.depth[node] < tree.depth[chest]]
    halfway = (tree.depth[hips] + tree.depth[chest]) / 2
    heads = [
        tip
        for tip in tips
        if limb_nodes.isdisjoint(tree.path(tip))
        and tree.depth[tree.fork((tip, chest))] >= halfway
        and tree.depth[tip] > tree.depth[chest]
    ]
    crown = max(heads, key=tree.depth.__getitem__, default=None)
    return Anatomy(
        hips=hips,
        arms=tree.limbs(hands),
        legs=tree.limbs(feet),
        waist=min(spine, key=lambda node: abs(tree.depth[node] - halfway), default=None),
        head=None if crown is None else (tree.neck(chest, crown), crown),
        used=frozenset(
            node for tip in (*feet, *hands, chest if crown is None else crown) for node in tree.path(tip)
        ),
    )


class _Tree:
    def __init__(self, nodes: Sequence[Node], frames: Sequence[Frame]) -> None:
        self._frames = frames
        self._paths: list[list[int]] = []
        # Along the bones from the root. Lengths are measured in the motion, which may override the offsets.
        self.depth: list[float] = []
        for index, node in enumerate(nodes):
            if (parent := node.parent) is None:
                self._paths.append([index])
                self.depth.append(0)
            else:
                self._paths.append([*self._paths[parent], index])
                self.depth.append(self.depth[parent] + median(math.dist(f[index], f[parent]) for f in frames))

    def path(self, node: int) -> list[int]:
        return self._paths[node]

    def below(self, fork: int, tip: int) -> list[int]:
        return self._paths[tip][len(self._paths[fork]) :]

    def fork(self, pair: tuple[int, int]) -> int:
        return [a for a, b in zip(self.path(pair[0]), self.path(pair[1]), strict=False) if a == b][-1]

    def reach(self, pair: tuple[int, int]) -> list[float]:
        """The lengths of the two branches from their fork, the shorter first."""
        return sorted(self.depth[tip] - self.depth[self.fork(pair)] for tip in pair)

    def rank(self, pair: tuple[int, int]) -> tuple[float, float]:
        """An arm with the spine can be as long as a leg, but never so exactly as the other leg is."""
        short, long = self.reach(pair)
        return round(1 - short / long, 2), -short

    def apart(self, pair: tuple[int, int], other: tuple[int, int]) -> bool:
        own, theirs = (
            {n for tip in each for n in self.below(self.fork(each), tip)} for each in (pair, other)
        )
        return own.isdisjoint(theirs)

    def branch_tips(self) -> list[int]:
        """The ends of the first skeleton's longest branches: each adds the most bone to those before it."""
        candidates = [node for node, path in enumerate(self._paths) if path[0] == 0]
        covered = {0}
        tips: list[int] = []

        def added(node: int) -> float:
            return self.depth[node] - self.depth[next(n for n in reversed(self._paths[node]) if n in covered)]

        while len(tips) < _BRANCHES and added(tip := max(candidates, key=added)) > 0:
            tips.append(tip)
            covered.update(self._paths[tip])
        return tips

    def are_limbs(self, pair: tuple[int, int]) -> bool:
        short, long = self.reach(pair)
        counts = [len(self._chain(self.fork(pair), tip)) for tip in pair]
        return short >= _ALIKE * long > 0 and all(3 <= count <= _MAX_LIMB_NODES for count in counts)

    def _chain(self, fork: int, tip: int) -> list[int]:
        """From the fork to the tip. Of several nodes in one place, the last stands for all."""
        nodes = [fork, *self.below(fork, tip)]
        least = (self.depth[tip] - self.depth[fork]) / 1000
        return [*(a for a, b in pairwise(nodes) if self.depth[b] - self.depth[a] > least), tip]

    def neck(self, chest: int, crown: int) -> int:
        chain = self._chain(self.fork((chest, crown)), crown)
        return chain[1] if len(chain) > 2 else chain[0]

    def limbs(self, pair: tuple[int, int]) -> tuple[Limb, Limb]:
        """Limbs that are built alike are read alike, so one that is held straight learns from its twin."""
        one, other = (self._chain(self.fork(pair), tip) for tip in pair)
        if len(one) != len(other):
            return self._limb(one, self._bending(one)), self._limb(other, self._bending(other))
        bending = self._bending(one) | self._bending(other)
        return self._limb(one, bending), self._limb(other, bending)

    def _limb(self, chain: list[int], bending: set[int]) -> Limb:
        start, end = self.depth[chain[0]], self.depth[chain[-1]]
        along = [(self.depth[node] - start) / (end - start) for node in chain]

        def score(places: tuple[int, int, int]) -> tuple[float, float]:
            top, middle, low = (along[place] for place in places)
            misfit = max(0, top - _MAX_BEFORE) + max(0, 1 - low - _MAX_AFTER)
            return round(min(middle - top, low - middle) - 2 * misfit, 3), top - low

        # A run may pass through joints that never bend, such as those that only twist the skin.
        trios = combinations(range(len(chain)), 3)
        runs = (trio for trio in trios if all(n == trio[1] or not trio[0] < n < trio[2] for n in bending))
        top, middle, low = max(runs, key=score)
        return Limb(chain[top], chain[middle], chain[low], chain[-1])

    def _bending(self, chain: list[int]) -> set[int]:
        return {place for place in range(1, len(chain) - 1) if self._bends(*chain[place - 1 : place + 2])}

    def _bends(self, before: int, joint: int, after: int) -> bool:
        return any(
            dot(unit(minus(f[joint], f[before])), unit(minus(f[after], f[joint]))) < _STRAIGHT
            for f in self._frames
        )
