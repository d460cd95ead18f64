"""Show where each revision of an item stands, or of every item the newest and those on live."""

from itertools import islice
from typing import Annotated, Any

from packs.base.plain_text import join_lines
from packs.wire.channels import CHANNELS
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import LARGE_PAGE, Client, RegistryFlag, TokenFlag, check_item_name, connect
from studio_cli.remote.status_text import describe_status

_RECENT_EVENTS = 20
_SHORT_HASH_LENGTH = 12


def run(
    ctx: Context,
    item: Annotated[str | None, "Such as map/tiny-arena."] = None,
    *,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Fetch the revisions of one item or of all, and how far each channel is published."""
    client = connect(ctx, registry=registry, token=token)
    if item:
        data = _fetch_item(client, check_item_name(item))
    else:
        data = {"revisions": list(client.get_rows("items/", limit=LARGE_PAGE))}
    data["channels"] = [client.get(f"channels/{channel}/") for channel in CHANNELS]
    return Result(data=data, text=_describe(data, with_urls=bool(item)))


def _fetch_item(client: Client, item: str) -> dict[str, Any]:
    """Return an item's record with its revisions, the revisions that pin it, and its recent events."""
    data: dict[str, Any] = client.get(f"items/{item}/")
    data["revisions"] = list(client.get_rows(f"items/{item}/revisions/"))
    data["dependents"] = list(client.get_rows(f"items/{item}/dependents/"))
    events = client.get_rows(f"items/{item}/history/", limit=_RECENT_EVENTS)
    data["history"] = list(islice(events, _RECENT_EVENTS))
    return data


def _describe(data: dict[str, Any], *, with_urls: bool) -> str:
    """Return a line for each revision, each dependent, and each channel that the CDN is behind on."""
    lines = []
    for revision in data["revisions"]:
        short_hash = revision["hash"][:_SHORT_HASH_LENGTH]
        lines.append(f"{revision['item']} r{revision['revision']}  {short_hash}  {describe_status(revision)}")
        if with_urls:
            lines.append(f"  {revision['url']}")
    if not lines:
        lines.append("The registry has no items yet.")
    for dependent in data.get("dependents", ()):
        lines.append(f"Pinned by {dependent['item']} r{dependent['revision']} ({dependent['status']})")
    for channel in data["channels"]:
        if channel["published"] < channel["wanted"]:
            line = f"The CDN does not yet have the last change to {channel['channel']}. {channel['error']}"
            lines.append(line.strip())
    return join_lines(lines)
