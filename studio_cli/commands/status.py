"""Show where each revision of an item stands, or without an item the newest revision of each."""

from itertools import islice
from typing import Annotated, Any

from packs.wire.channels import CHANNELS
from studio_cli.client import Client, RegistryFlag, TokenFlag, connect, item_name
from studio_cli.context import Context
from studio_cli.result import Result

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
    lines = [*map(_in_words, data["revisions"])] or ["The registry has no items yet."]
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


def _in_words(revision: dict[str, Any]) -> str:
    status, release = revision["status"], revision["release"]
    words = f"{revision['item']} r{revision['revision']}  {revision['hash'][:12]}  {status}"
    if status in ("rolling", "held"):
        words += f" at {revision['channels']['live']['share'] / 100:g}%"
    if status == "scheduled":
        words += f" for {release['starts']}"
    if not revision["passed"]:
        words += ", failed the gate"
    reason = (revision["kill"] or release or {}).get("reason")
    link = f"  {release['review_url']}" if status == "waiting" else ""
    return words + (f": {reason}" if reason else "") + link
