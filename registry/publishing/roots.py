"""The registry's chain of roots.

The publisher follows the newest root. It first signs again whatever that root revokes, and then names the root
in its heads.
"""

from collections.abc import Iterable

from django.conf import settings

from packs.base.findings import Failure, Finding, Refusal
from packs.wire.errors import WireError
from packs.wire.root import Root
from registry import models
from registry.audit import record_event
from registry.jobs import Job, nudge
from registry.locks import release_lock
from registry.policy import SYSTEM, Action, Principal, require
from registry.signing.drafts import check_root
from registry.signing.keyring import ONLINE_ROLES, held_keys, signer


def newest_root_file() -> bytes:
    """Return the newest root's signed file. Raise `Failure` if the registry has no root."""
    row = models.Root.objects.order_by("-number").first()
    if row is None:
        hint = "An operator makes one with `packhouse keys root`, and then runs `packhouse keys install`."
        raise Failure(Finding(rule="no-root", found="The registry has no root yet", hint=hint))
    return bytes(row.data)


def newest_root() -> Root:
    """Return the newest root. Its signatures were checked when it was installed."""
    return Root.unverified(newest_root_file())


def install_root(principal: Principal, data: bytes) -> Root:
    """Check a signed root, store it, and ask the publisher to send it out.

    Installing the newest root a second time changes nothing.
    """
    require(principal, Action.INSTALL_ROOT)
    with release_lock():
        is_first = not models.Root.objects.exists()
        if not is_first and data == newest_root_file():
            return newest_root()
        root = _verify_next_root(data, is_first=is_first)
        # After a restore the system installs the CDN's whole chain. Only the last root's keys need still exist.
        if principal != SYSTEM:
            _require_signing_keys(root)
        if settings.PACKHOUSE_PRODUCTION:
            findings = find_root_keys_on_server([root])
            if findings:
                raise Refusal(findings[0])
        models.Root.objects.create(number=root.number, data=data)
        record_event(principal, "root-installed", f"installed root {root.number}", keys=dict(root.keys))
        nudge(Job.PUBLISH)
    return root


def find_root_keys_on_server(roots: Iterable[Root]) -> list[Finding]:
    """Return a finding for each root key of these roots that this server holds.

    Root keys must stay offline. Someone who steals one can lock its owners out of every phone.
    """
    root_keys: set[str] = set()
    for root in roots:
        root_keys.update(root.keys["root"])
    hint = f"Take its file out of {settings.PACKHOUSE_KEYS}, and keep it offline."
    findings = []
    for key in sorted(root_keys.intersection(held_keys())):
        findings.append(Finding(rule="bad-root", found=f"The root key {key} is on this server", hint=hint))
    return findings


def _verify_next_root(data: bytes, *, is_first: bool) -> Root:
    """Return the root if it may come next in the chain, or raise `Refusal`.

    This uses the same rule as phones, so the registry never publishes a root that they refuse.
    """
    try:
        if is_first:
            root = Root.trusted(data)
        else:
            root = newest_root().successor(data)
    except WireError as error:
        hint = (
            "Draft it from the newest root, and have enough old and new root keys `packhouse keys sign` it."
        )
        raise Refusal(Finding(rule="bad-root", found=f"The root is refused: {error}", hint=hint)) from None
    check_root(root)
    if is_first and root.number != 1:
        hint = "Install root 1 and each later one in turn: phones need them all."
        raise Refusal(Finding(rule="bad-root", found=f"Root {root.number} cannot be the first", hint=hint))
    return root


def _require_signing_keys(root: Root) -> None:
    """Raise `Failure` unless this server holds one of the root's keys for each role that it signs in."""
    for role in ONLINE_ROLES:
        signer(role, root)
