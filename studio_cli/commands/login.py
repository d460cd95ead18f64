"""Keep a token for a registry, and make and enrol your author key."""

import sys
from typing import Annotated

from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import KeyFlag, RegistryFlag, connect
from studio_cli.remote.credentials import save_login
from studio_cli.remote.identity import describe_identity, enrol_key, fetch_identity


def run(
    ctx: Context,
    *,
    registry: RegistryFlag = None,
    token: Annotated[str | None, "The token, or - to read it from stdin. Default: STUDIO_TOKEN."] = None,
    key: KeyFlag = None,
) -> Result:
    """Enrol the author's key, and save the token once the registry has accepted it."""
    if token == "-":
        token = sys.stdin.readline()
    client = connect(ctx, registry=registry, token=token)
    enrol_key(ctx, client, key)
    logins_file = save_login(ctx, client.registry, client.token)
    identity = fetch_identity(ctx, client, key)
    return Result(data=identity, outputs=[str(logins_file)], text=describe_identity(identity))
