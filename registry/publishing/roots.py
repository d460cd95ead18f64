"""The chain of roots. The publisher follows the newest: it re-signs what that root revokes, then names it."""

from collections.abc import Iterable

from django.conf import settings

from packs.base.findings import Failure, Finding, Refusal
from packs.wire.errors import WireError
from packs.wire.root import Root
from registry import models
from registry.audit import record
from registry.jobs import Job, nudge
from registry.locks import release_lock
from registry.policy import SYSTEM, Action, Principal, require
from registry.signing.drafts import sound
from registry.signing.keyring import ONLINE_ROLES, held_keys, signer


def newest_root_file() -> bytes:
    row = models.Root.objects.order_by("-number").first()
    if row is None:
        hint = "An operator makes one with `packhouse keys root`, and then runs `packhouse keys install`."
        raise Failure(Finding(rule="no-root", found="The registry has no root yet", hint=hint))
    return bytes(row.data)


def newest_root() -> Root:
    return Root.unverified(newest_root_file())


def install_root(principal: Principal, data: bytes) -> Root:
    """Take a root by the rule that phones use, so that the registry never publishes one that they refuse."""
    require(principal, Action.INSTALL_ROOT)
    with release_lock():
        first = not models.Root.objects.exists()
        if not first and data == newest_root_file():
            return newest_root()
        try:
            root = sound(Root.trusted(data) if first else newest_root().successor(data))
        except WireError as error:
            hint = "Draft it from the newest root, and have enough old and new root keys `packhouse keys sign` it."
            raise Refusal(
                Finding(rule="bad-root", found=f"The root is refused: {error}", hint=hint)
            ) from None
        if first and root.number != 1:
            hint = "Install root 1 and each later one in turn: phones need them all."
            raise Refusal(
                Finding(rule="bad-root", found=f"Root {root.number} cannot be the first", hint=hint)
            )
        # Recovery walks the CDN's chain, in which only the last root's keys need still exist.
        if principal != SYSTEM:
            for role in ONLINE_ROLES:
                signer(role, root)
        if settings.PACKHOUSE_PRODUCTION and (held := root_keys_held([root])):
            raise Refusal(held[0])
        models.Root.objects.create(number=root.number, data=data)
        record(principal, "root-installed", f"installed root {root.number}", keys=dict(root.keys))
        nudge(Job.PUBLISH)
    return root


def root_keys_held(roots: Iterable[Root]) -> list[Finding]:
    """Whoever breaks into a server that holds a root key can lock its owners out of every phone."""
    held = held_keys().keys() & {key for root in roots for key in root.keys["root"]}
    hint = f"Take its file out of {settings.PACKHOUSE_KEYS}, and keep it offline."
    return [
        Finding(rule="bad-root", found=f"The root key {key} is on this server", hint=hint)
        for key in sorted(held)
    ]
