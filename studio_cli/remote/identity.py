"""The author that a token belongs to, and the key that they sign with."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from packs.base.plain_text import join_lines
from studio_cli.framework.context import Context
from studio_cli.remote.client import Client
from studio_cli.remote.credentials import locate_key

if TYPE_CHECKING:
    from packs.wire.keys import PrivateKey

_SHORT_KEY_LENGTH = 12


def enrol_key(ctx: Context, client: Client, key_flag: Path | None) -> "PrivateKey":
    """Return the author's key. Make it if there is none, and enrol it if the registry does not have it."""
    identity = client.get("whoami/")
    key = locate_key(ctx, identity["author"], key_flag).open()
    if identity["key"] != key.public_key:
        client.send("POST", "keys/", {"public": key.public_key})
    return key


def fetch_identity(ctx: Context, client: Client, key_flag: Path | None) -> dict[str, Any]:
    """Return what the registry says about the token, with the registry's address and the key's location."""
    identity: dict[str, Any] = client.get("whoami/")
    identity["registry"] = client.registry
    identity["keyFile"] = str(locate_key(ctx, identity["author"], key_flag))
    return identity


def describe_identity(identity: dict[str, Any]) -> str:
    """Return the answer of `fetch_identity` as lines for people."""
    if identity["person"]:
        author = f"{identity['author']}, for {identity['person']}"
    else:
        author = f"the agent {identity['author']}"
    expiry_date = identity["expires"][: len("YYYY-MM-DD")]
    lines = [
        f"You are {author}, at {identity['registry']} (Packhouse {identity['version']}).",
        f"Namespaces: {', '.join(identity['namespaces']) or 'none'}",
        f"The token expires on {expiry_date}.",
    ]
    if identity["key"]:
        lines.append(f"Key: {identity['key'][:_SHORT_KEY_LENGTH]}, in {identity['keyFile']}")
    else:
        lines.append("No key is enrolled yet.")
    return join_lines(lines)
