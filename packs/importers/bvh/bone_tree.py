"""Measures the branches of a clip's skeleton. A node is always given by its index in the clip."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from packs.importers.bvh.reading import Node
from packs.importers.bvh.sampling import Frame
from packs.importers.bvh.vectors import direction, dot

# The far ends of two branches.
TipPair = tuple[int, int]

_ROOT = 0
# A joint bends if the cosine of the angle between its two bones is ever below this.
_STRAIGHT_COSINE = math.cos(math.radians(4))
# Two nodes are in one place if a branch is at least this many times as long as the bone between them.
_SAME_PLACE_RATIO = 1000


class BoneTree:
    """A skeleton, with bone lengths measured in its motion, because the motion may override the offsets."""

    def __init__(self, nodes: Sequence[Node], frames: Sequence[Frame]) -> None:
        self._frames = frames
        self._paths: list[list[int]] = []
        # For each node, its distance from the root along the bones.
        self.depth: list[float] = []
        for index, node in enumerate(nodes):
            parent = node.parent
            if parent is None:
                self._paths.append([index])
                self.depth.append(0)
            else:
                bone_length = median(math.dist(frame[index], frame[parent]) for frame in frames)
                self._paths.append([*self._paths[parent], index])
                self.depth.append(self.depth[parent] + bone_length)

    def path_to(self, node: int) -> list[int]:
        """Return the nodes from the root to this node, both included."""
        return self._paths[node]

    def find_fork(self, pair: TipPair) -> int:
        """Return the last node that the paths to both tips share."""
        fork = _ROOT
        for first, second in zip(self._paths[pair[0]], self._paths[pair[1]], strict=False):
            if first == second:
                fork = first
        return fork

    def branch_nodes(self, pair: TipPair) -> set[int]:
        """Return the nodes of both branches, without their fork."""
        return set(self._paths[pair[0]]).symmetric_difference(self._paths[pair[1]])

    def branch_lengths(self, pair: TipPair) -> list[float]:
        """Return the lengths of the two branches from their fork, the shorter first."""
        fork_depth = self.depth[self.find_fork(pair)]
        return sorted(self.depth[tip] - fork_depth for tip in pair)

    def find_branch_tips(self, max_count: int) -> list[int]:
        """Return the ends of the longest branches. Each adds the most length to the branches before it.

        If the file has several skeletons, only the first is searched.
        """
        candidates = []
        for node, path in enumerate(self._paths):
            if path[0] == _ROOT:
                candidates.append(node)
        covered = {_ROOT}

        def added_length(node: int) -> float:
            for ancestor in reversed(self._paths[node]):
                if ancestor in covered:
                    break
            return self.depth[node] - self.depth[ancestor]

        tips: list[int] = []
        while len(tips) < max_count:
            tip = max(candidates, key=added_length)
            if added_length(tip) <= 0:
                break
            tips.append(tip)
            covered.update(self._paths[tip])
        return tips

    def chain(self, fork: int, tip: int) -> list[int]:
        """Return the nodes from the fork to the tip. Of several nodes in one place, only the last is kept."""
        path = self._paths[tip]
        nodes = path[path.index(fork) :]
        min_bone_length = (self.depth[tip] - self.depth[fork]) / _SAME_PLACE_RATIO
        chain = []
        for node, next_node in pairwise(nodes):
            if self.depth[next_node] - self.depth[node] > min_bone_length:
                chain.append(node)
        chain.append(tip)
        return chain

    def find_bends(self, chain: list[int]) -> set[int]:
        """Return the positions in the chain of the joints that bend at some time."""
        bends = set()
        for position in range(1, len(chain) - 1):
            if self._ever_bends(chain[position - 1], chain[position], chain[position + 1]):
                bends.add(position)
        return bends

    def _ever_bends(self, before: int, joint: int, after: int) -> bool:
        for frame in self._frames:
            bone_in = direction(frame[before], frame[joint])
            bone_out = direction(frame[joint], frame[after])
            if dot(bone_in, bone_out) < _STRAIGHT_COSINE:
                return True
        return False
