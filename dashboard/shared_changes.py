"""Groups the changes of a release's packs, so that a change which several packs make is shown once.

Two changes are the same only if all of them is: the subject, the old value, the new value and what is inside a pin.
Each change of each pack is in exactly one group, so the groups hide nothing.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from packs.review.changes import Change
from packs.review.diff import Diff
from registry.models import Revision


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeGroup:
    """Changes that are made by just these packs."""

    packs: Sequence[Revision]
    # The packs that do not make them.
    exceptions: Sequence[Revision]
    # It holds only the group's changes. Its hashes, cost and size are those of the first pack.
    diff: Diff


@dataclass(frozen=True, slots=True, kw_only=True)
class GroupedChanges:
    """Every change of some packs, by the packs that make it."""

    # The groups of two or more packs, largest first.
    shared: Sequence[ChangeGroup]
    # For each pack that has any, the changes that no other makes.
    own: Sequence[ChangeGroup]
    # The packs that are new, or that could not be compared with an earlier revision.
    uncompared: Sequence[Revision]
    # The packs that make a shared change.
    sharing: frozenset[Revision]


def group_changes(diffs: Mapping[Revision, Diff | None]) -> GroupedChanges | None:
    """Group the changes of these packs. Return None if no two packs make the same change."""
    compared = {pack: diff for pack, diff in diffs.items() if diff}
    packs_by_change: dict[Change, list[Revision]] = defaultdict(list)
    for pack, diff in compared.items():
        for change in dict.fromkeys(diff.changes):
            packs_by_change[change].append(pack)
    changes_by_packs: dict[tuple[Revision, ...], list[Change]] = defaultdict(list)
    for change, makers in packs_by_change.items():
        changes_by_packs[tuple(makers)].append(change)

    shared = []
    own = []
    sharing: set[Revision] = set()
    for packs, changes in changes_by_packs.items():
        group = ChangeGroup(
            packs=packs,
            exceptions=[pack for pack in diffs if pack not in packs],
            diff=replace(compared[packs[0]], changes=tuple(changes)),
        )
        if len(packs) == 1:
            own.append(group)
        else:
            shared.append(group)
            sharing.update(packs)
    if not shared:
        return None
    shared.sort(key=lambda group: len(group.packs), reverse=True)
    uncompared = [pack for pack in diffs if pack not in compared]
    return GroupedChanges(shared=shared, own=own, uncompared=uncompared, sharing=frozenset(sharing))
