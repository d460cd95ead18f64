"""Show where each revision of an item stands, or of every item the newest and those on live."""

from itertools import islice
from typing import Annotated, Any

from packs.wire.channels import CHANNELS
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import Client, RegistryFlag, TokenFlag, connect, item_name
from studio_cli.remote.status_text import standing

_RECENT_EVENTS = 20


def run(
    ctx: Context,
    item: Annotated[str | None, "Such as map/tiny-arena."] = None,
    *,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    client = connect(ctx, registry=registry, token=token)
    data = (
        _of_item(client, item_name(item)) if item else {"revisions": list(client.pages("items/", limit=500))}
    )
    data["channels"] = [client.get(f"channels/{channel}/") for channel in CHANNELS]
    lines = [
        f"{each['item']} r{each['revision']}  {each['hash'][:12]}  {standing(each)}"
        + (f"\n  {each['url']}" if item else "")
        for each in data["revisions"]
    ] or ["The registry has no items yet."]
    lines += [
        f"Pinned by {each['item']} r{each['revision']} ({each['status']})"
        for each in data.get("dependents", ())
    ]
    lines += [
        f"The CDN does not yet have the last change to {channel['channel']}. {channel['error']}".strip()
        for channel in data["channels"]
        if channel["published"] < channel["wanted"]
    ]
    return Result(data=data, text="\n".join(lines))


def _of_item(client: Client, item: str) -> dict[str, Any]:
    return {
        **client.get(f"items/{item}/"),
        "revisions": list(client.pages(f"items/{item}/revisions/")),
        "dependents": list(client.pages(f"items/{item}/dependents/")),
        "history": list(islice(client.pages(f"items/{item}/history/", limit=_RECENT_EVENTS), _RECENT_EVENTS)),
    }
