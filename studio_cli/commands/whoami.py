"""Show whom your token speaks for, its namespaces, its key and when it expires."""

from studio_cli.client import KeyFlag, RegistryFlag, TokenFlag, connect
from studio_cli.context import Context
from studio_cli.identity import describe
from studio_cli.result import Result


def run(
    ctx: Context, *, registry: RegistryFlag = None, token: TokenFlag = None, key: KeyFlag = None
) -> Result:
    data, text = describe(ctx, connect(ctx, registry=registry, token=token), key)
    return Result(data=data, text=text)
