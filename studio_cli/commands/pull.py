"""Pull an item's newest revision back from internal or test, with all that depends on it there."""

from typing import Annotated, Any

from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.channels import require_authors_channel
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect, item_name
from studio_cli.remote.polling import DEFAULT_SECONDS, WaitFlag, wait_until_published


def run(
    ctx: Context,
    item: Annotated[str, "Such as map/tiny-arena."],
    *,
    channel: Annotated[str, "internal or test."],
    reason: Annotated[str | None, "Why, for the audit log."] = None,
    wait: WaitFlag = DEFAULT_SECONDS,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    require_authors_channel(
        channel, live="Ask an approver to pull it back. `studio status ITEM` links to its page."
    )
    client = connect(ctx, registry=registry, token=token)
    request = {"item": item_name(item), "reason": reason or ""}
    # Sent twice, it would take the revision before too.
    pulled = client.send("POST", f"channels/{channel}/pull-backs/", request, once=True)
    wait_until_published(ctx, client, channel, wait)
    lines = (
        f"Pulled {each['item']} r{each['revision']} back from {each['channel']}. " + _what_phones_get(each)
        for each in pulled["withdrawn"]
    )
    return Result(data=pulled, text="\n".join(lines))


def _what_phones_get(loss: dict[str, Any]) -> str:
    if loss["fallback"] == loss["revision"]:
        return "Phones keep it, because this channel's list also holds the offers of those nearer to live."
    return f"Phones get r{loss['fallback']}." if loss["fallback"] else "Phones drop the item."
