"""Drafting a root. This needs no database and no private key, so it works on any machine."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from packs.base.findings import Finding, Refusal
from packs.wire.root import ROLES, Role, Root


def first_root(keys: Mapping[Role, Sequence[str]], *, threshold: int) -> Root:
    """Draft root 1 with these public keys. Raise `Refusal` if it would be unsafe."""
    root = Root(number=1, threshold=threshold, keys={role: tuple(keys[role]) for role in ROLES})
    check_root(root)
    return root


def next_root(
    previous: Root, *, added: Mapping[Role, Sequence[str]], revoked: Collection[str], threshold: int | None
) -> Root:
    """Draft the root that follows `previous`. Raise `Refusal` if it would be unsafe.

    A new head key replaces the old head keys, because every head is signed again. Other keys stay until they
    are revoked. With no `threshold`, the previous threshold stays.
    """
    previous_keys = _list_all_keys(previous)
    for key in revoked:
        if key not in previous_keys:
            hint = "`packhouse keys show` lists its keys."
            raise _bad_root(f"Root {previous.number} does not list {key}", hint)

    keys = {}
    for role in ROLES:
        new_keys = tuple(added.get(role, ()))
        kept_keys = tuple(key for key in previous.keys[role] if key not in revoked)
        if role == "head" and new_keys:
            kept_keys = ()
        keys[role] = kept_keys + new_keys
    if threshold is None:
        threshold = previous.threshold
    root = Root(number=previous.number + 1, threshold=threshold, keys=keys)
    check_root(root)
    return root


def check_root(root: Root) -> None:
    """Raise `Refusal` for a root that would cut phones off from updates, or let one stolen key fill two places."""
    for role in ROLES:
        if not root.keys[role]:
            raise _bad_root(f"The root would have no {role} key", f"Give one with --{role} KEY.")
    for key, times_listed in Counter(_list_all_keys(root)).items():
        if times_listed > 1:
            raise _bad_root(f"The key {key} is listed twice", "Give each place a key of its own.")
    root_key_count = len(root.keys["root"])
    if not 1 <= root.threshold <= root_key_count:
        found = f"The threshold is {root.threshold}, with {root_key_count} root keys"
        raise _bad_root(found, "Set --threshold between 1 and the number of root keys.")


def _list_all_keys(root: Root) -> list[str]:
    """Return the root's keys of every role. A key that is listed twice comes twice."""
    all_keys: list[str] = []
    for role_keys in root.keys.values():
        all_keys.extend(role_keys)
    return all_keys


def _bad_root(found: str, hint: str) -> Refusal:
    """Return a refusal under the rule `bad-root`."""
    return Refusal(Finding(rule="bad-root", found=found, hint=hint))
