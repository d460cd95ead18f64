"""Who the token says you are, and the key that you sign with."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from studio_cli.framework.context import Context
from studio_cli.remote.client import Client
from studio_cli.remote.credentials import key_place

if TYPE_CHECKING:
    from packs.wire.keys import PrivateKey


def enrolled_key(ctx: Context, client: Client, file: Path | None) -> "PrivateKey":
    """The author's key, made and enrolled on first use."""
    me = client.get("whoami/")
    key = key_place(ctx, me["author"], file).open()
    if me["key"] != key.public_key:
        client.send("POST", "keys/", {"public": key.public_key})
    return key


def describe(ctx: Context, client: Client, file: Path | None) -> tuple[dict[str, Any], str]:
    """As `data`, and in words."""
    me = client.get("whoami/")
    me |= {"registry": client.registry, "keyFile": str(key_place(ctx, me["author"], file))}
    who = f"{me['author']}, for {me['person']}" if me["person"] else f"the agent {me['author']}"
    lines = [
        f"You are {who}, at {client.registry} (Packhouse {me['version']}).",
        f"Namespaces: {', '.join(me['namespaces']) or 'none'}",
        f"The token expires on {me['expires'][:10]}.",
        f"Key: {me['key'][:12]}, in {me['keyFile']}" if me["key"] else "No key is enrolled yet.",
    ]
    return me, "\n".join(lines)
