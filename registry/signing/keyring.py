"""The keys that this server holds. A key has no role of its own: the root gives it one."""

from collections.abc import Mapping
from pathlib import Path

from django.conf import settings

from packs.base.findings import Failure, Finding, Refusal
from packs.wire.keys import PrivateKey, Signer
from packs.wire.root import Role, Root
from registry.files import write_atomically


def make_key(file: Path) -> PrivateKey:
    if file.exists():
        hint = "Name another file: a key that is overwritten is lost for good."
        raise Refusal(Finding(rule="file-exists", file=str(file), found=f"{file} exists", hint=hint))
    key = PrivateKey.generate()
    write_atomically(file, key.to_pem(), mode=0o600)
    return key


def open_key(file: Path) -> Signer:
    try:
        return PrivateKey.from_pem(file.read_bytes())
    except ValueError as error:
        hint = "Make a key with `packhouse keys new FILE`."
        raise Refusal(
            Finding(rule="bad-key", file=str(file), found=f"{file} is {error}", hint=hint)
        ) from None


def held_keys() -> Mapping[str, Signer]:
    """By public key. The folder is read each time, so a new key needs no restart."""
    keys = map(open_key, sorted(Path(settings.PACKHOUSE_KEYS).glob("*.pem")))
    return {key.public_key: key for key in keys}


def signer(role: Role, root: Root) -> Signer:
    """The newest key that the root lists for the role, of those held here. A rotation adds keys at the end."""
    held = held_keys()
    for public_key in reversed(root.keys[role]):
        if public_key in held:
            return held[public_key]
    found = f"This server holds no {role} key of root {root.number}"
    hint = f"Put the key's file in {settings.PACKHOUSE_KEYS}, or install a root that lists a key held there."
    raise Failure(Finding(rule="key-missing", found=found, hint=hint))
