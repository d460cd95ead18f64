"""Show whom your token speaks for, its namespaces, its key and when it expires."""

from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import KeyFlag, RegistryFlag, TokenFlag, connect
from studio_cli.remote.identity import describe_identity, fetch_identity


def run(
    ctx: Context, *, registry: RegistryFlag = None, token: TokenFlag = None, key: KeyFlag = None
) -> Result:
    """Ask the registry whose token this is."""
    client = connect(ctx, registry=registry, token=token)
    identity = fetch_identity(ctx, client, key)
    return Result(data=identity, text=describe_identity(identity))
