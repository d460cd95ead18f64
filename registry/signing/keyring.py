"""The keys that this server holds. A key has no role of its own: the root gives it one."""

import logging
from collections.abc import Mapping
from pathlib import Path

from django.conf import settings

from packs.base.atomic_write import write_atomically
from packs.base.findings import Failure, Finding, Problem, Refusal
from packs.wire.keys import PrivateKey, Signer
from packs.wire.root import Role, Root

logger = logging.getLogger(__name__)

ONLINE_ROLES: tuple[Role, ...] = ("head", "live", "test")


def make_key(file: Path) -> PrivateKey:
    if file.exists():
        hint = "Name another file: a key that is overwritten is lost for good."
        raise Refusal(Finding(rule="file-exists", file=str(file), found=f"{file} exists", hint=hint))
    key = PrivateKey.generate()
    write_atomically(file, key.to_pem(), mode=0o600)
    return key


def open_key(file: Path) -> Signer:
    """A `.kms` file holds the ARN of a key in AWS KMS. Any other is a private key in PEM form."""
    if file.suffix == ".kms":
        from registry.signing.kms import kms_key  # boto3 is in the `production` extra.

        return kms_key(file.read_text(encoding="utf-8-sig", errors="replace").strip())
    try:
        return PrivateKey.from_pem(file.read_bytes())
    except ValueError as error:
        hint = "Make a key with `packhouse keys new FILE`."
        raise Refusal(
            Finding(rule="bad-key", file=str(file), found=f"{file} is {error}", hint=hint)
        ) from None


def held_keys() -> Mapping[str, Signer]:
    """By public key. The folder is read each time, so a new key needs no restart."""
    held = {}
    for file in sorted(Path(settings.PACKHOUSE_KEYS).glob("[!.]*")):
        try:
            if file.suffix in (".pem", ".kms"):
                key = open_key(file)
                held[key.public_key] = key
        except (Problem, OSError) as error:
            # A retired key that KMS has disabled must not keep the others from signing a kill.
            logger.error("The key %s cannot be used: %s", file, error)
    return held


def signer(role: Role, root: Root) -> Signer:
    """The newest key that the root lists for the role, of those held here. A rotation adds keys at the end."""
    held = held_keys()
    for public_key in reversed(root.keys[role]):
        if public_key in held:
            return held[public_key]
    found = f"This server holds no {role} key of root {root.number}"
    hint = f"Put the key's file in {settings.PACKHOUSE_KEYS}, or install a root that lists a key held there."
    raise Failure(Finding(rule="key-missing", found=found, hint=hint))
