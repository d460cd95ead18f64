"""Show whom your token speaks for, its namespaces, its key and when it expires."""

from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import KeyFlag, RegistryFlag, TokenFlag, connect
from studio_cli.remote.identity import describe


def run(
    ctx: Context, *, registry: RegistryFlag = None, token: TokenFlag = None, key: KeyFlag = None
) -> Result:
    data, text = describe(ctx, connect(ctx, registry=registry, token=token), key)
    return Result(data=data, text=text)
