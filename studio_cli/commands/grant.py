"""Let another author publish an item that you own, or stop them."""

from typing import Annotated

from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import RegistryFlag, TokenFlag, check_item_name, connect


def run(
    ctx: Context,
    item: Annotated[str, "Such as map/tiny-arena."],
    author: Annotated[str, "The other author's name, as `studio whoami` shows it to them."],
    *,
    revoke: Annotated[bool, "End the grant."] = False,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Add or end a grant, and return who may publish the item afterwards."""
    client = connect(ctx, registry=registry, token=token)
    check_item_name(item)
    access = client.send("POST", f"items/{item}/grants/", {"author": author, "granted": not revoke})
    publishers = ", ".join([access["owner"], *access["grants"]])
    return Result(data=access, text=f"{item} may be published by {publishers}.")
