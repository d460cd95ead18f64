"""Keep a token for a registry, and make and enrol your author key."""

import sys
from typing import Annotated

from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import KeyFlag, RegistryFlag, connect
from studio_cli.remote.credentials import save_login
from studio_cli.remote.identity import describe, enrolled_key


def run(
    ctx: Context,
    *,
    registry: RegistryFlag = None,
    token: Annotated[str | None, "The token, or - to read it from stdin. Default: STUDIO_TOKEN."] = None,
    key: KeyFlag = None,
) -> Result:
    client = connect(ctx, registry=registry, token=sys.stdin.readline() if token == "-" else token)
    enrolled_key(ctx, client, key)
    file = save_login(ctx, client.registry, client.token)
    data, text = describe(ctx, client, key)
    return Result(data=data, outputs=[str(file)], text=text)
