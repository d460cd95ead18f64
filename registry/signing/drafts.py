"""Drafting a root. It needs no database and no private key, so it can be done on any machine."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from packs.base.findings import Finding, Refusal
from packs.wire.root import ROLES, Role, Root


def first_root(keys: Mapping[Role, Sequence[str]], *, threshold: int) -> Root:
    return sound(Root(number=1, threshold=threshold, keys={role: tuple(keys[role]) for role in ROLES}))


def next_root(
    previous: Root, *, added: Mapping[Role, Sequence[str]], revoked: Collection[str], threshold: int | None
) -> Root:
    """A new head key replaces the old, as every head is signed again. Other keys stay until revoked."""
    listed = {key for keys in previous.keys.values() for key in keys}
    for key in set(revoked) - listed:
        raise _unsound(f"Root {previous.number} does not list {key}", "`packhouse keys show` lists its keys.")
    keys = {}
    for role in ROLES:
        new = tuple(added.get(role, ()))
        old = () if role == "head" and new else previous.keys[role]
        keys[role] = tuple(key for key in old if key not in revoked) + new
    threshold = previous.threshold if threshold is None else threshold
    return sound(Root(number=previous.number + 1, threshold=threshold, keys=keys))


def sound(root: Root) -> Root:
    """Refuse a root that would strand phones, or let one stolen key do two jobs."""
    for role in ROLES:
        if not root.keys[role]:
            raise _unsound(f"The root would have no {role} key", f"Give one with --{role} KEY.")
    uses = Counter(key for keys in root.keys.values() for key in keys)
    for key in (key for key, count in uses.items() if count > 1):
        raise _unsound(f"The key {key} is listed twice", "Give each place a key of its own.")
    if not 1 <= root.threshold <= len(root.keys["root"]):
        found = f"The threshold is {root.threshold}, with {len(root.keys['root'])} root keys"
        raise _unsound(found, "Set --threshold between 1 and the number of root keys.")
    return root


def _unsound(found: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="bad-root", found=found, hint=hint))
