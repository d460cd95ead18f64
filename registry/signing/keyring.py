"""The private keys that this server holds. A key has no role of its own: the root gives it one."""

import logging
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from packs.base.atomic_write import write_atomically
from packs.base.findings import Failure, Finding, Problem, Refusal
from packs.wire.keys import PrivateKey, Signer
from packs.wire.root import Role, Root

logger = logging.getLogger(__name__)

# The roles that the server signs in. The root keys stay offline.
ONLINE_ROLES: tuple[Role, ...] = ("head", "live", "test")


def make_key(file: Path) -> PrivateKey:
    """Generate a private key and write it to a file that only its owner can read. Refuse to replace a file."""
    if file.exists():
        hint = "Name another file: a key that is overwritten is lost for good."
        raise Refusal(Finding(rule="file-exists", file=str(file), found=f"{file} exists", hint=hint))
    key = PrivateKey.generate()
    write_atomically(file, key.to_pem(), mode=0o600)
    return key


def open_key(file: Path) -> Signer:
    """Load a key. A `.kms` file holds the ARN of a key in AWS KMS, and any other file holds a PEM private key."""
    if file.suffix == ".kms":
        from registry.signing.kms import kms_key  # boto3 is in the `production` extra.

        arn = file.read_text(encoding="utf-8-sig", errors="replace").strip()
        return kms_key(arn)
    try:
        return _parse_key(file.read_bytes())
    except ValueError as error:
        hint = "Make a key with `packhouse keys new FILE`."
        finding = Finding(rule="bad-key", file=str(file), found=f"{file} is {error}", hint=hint)
        raise Refusal(finding) from None


# Every signature reads the whole folder, and parsing a key takes longer than signing with it.
@lru_cache(maxsize=32)
def _parse_key(pem: bytes) -> PrivateKey:
    return PrivateKey.from_pem(pem)


def held_keys() -> Mapping[str, Signer]:
    """Return the usable keys in the keys folder, by public key.

    The folder is read at each call, so a new key needs no restart.
    """
    keys = {}
    for file in sorted(Path(settings.PACKHOUSE_KEYS).glob("[!.]*")):
        if file.suffix not in (".pem", ".kms"):
            continue
        try:
            key = open_key(file)
        except (Problem, OSError) as error:
            # A retired key that KMS has disabled must not stop the other keys from signing a kill.
            logger.error("The key %s cannot be used: %s", file, error)
            continue
        keys[key.public_key] = key
    return keys


def signer(role: Role, root: Root) -> Signer:
    """Return the newest of the root's keys for this role that this server holds, or raise `Failure`."""
    keys = held_keys()
    # A rotation adds keys at the end, so the newest key is the last.
    for public_key in reversed(root.keys[role]):
        if public_key in keys:
            return keys[public_key]
    found = f"This server holds no {role} key of root {root.number}"
    hint = f"Put the key's file in {settings.PACKHOUSE_KEYS}, or install a root that lists a key held there."
    raise Failure(Finding(rule="key-missing", found=found, hint=hint))
