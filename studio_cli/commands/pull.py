"""Pull an item's newest revision back from internal or test, with all that depends on it there."""

from typing import Annotated, Any

from packs.base.findings import Finding
from studio_cli.framework.command_table import OnlyOnce
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.channels import require_author_channel
from studio_cli.remote.client import RegistryFlag, TokenFlag, check_item_name, connect
from studio_cli.remote.older_registries import require_limited_releases
from studio_cli.remote.polling import DEFAULT_WAIT_SECONDS, WaitFlag, wait_until_published
from studio_cli.remote.status_text import describe_limits


def run(
    ctx: Context,
    item: Annotated[str, "Such as map/tiny-arena."],
    *,
    channel: Annotated[str, "internal or test."],
    reason: Annotated[str | None, "Why, for the audit log."] = None,
    tag: Annotated[
        str | None,
        "Pull back what was published with this tag, and nothing else.",
        OnlyOnce("Pull back one tag at a time."),
    ] = None,
    wait: WaitFlag = DEFAULT_WAIT_SECONDS,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Ask the registry for a pull-back, wait for the CDN, and list what was withdrawn."""
    require_author_channel(
        channel, hint_for_live="Ask an approver to pull it back. `studio status ITEM` links to its page."
    )
    client = connect(ctx, registry=registry, token=token)
    request = {"item": check_item_name(item), "reason": reason or ""}
    if tag is not None:
        require_limited_releases(client)
        request["tag"] = tag
    # If it were sent twice, it would pull back the revision before too.
    answer = client.send("POST", f"channels/{channel}/pull-backs/", request, once=True)
    wait_until_published(ctx, client, channel, wait)
    # A 1.0 registry sends no warnings.
    warnings = [Finding.from_json(warning) for warning in answer.pop("warnings", [])]
    text = "\n".join(map(_describe_withdrawal, answer["withdrawn"]))
    return Result(data=answer, warnings=warnings, text=text)


def _describe_withdrawal(withdrawal: dict[str, Any]) -> str:
    """Say which revision was pulled back from whom, and what they get in its place."""
    revision = withdrawal["revision"]
    fallback = withdrawal["fallback"]
    pulled = f"Pulled {withdrawal['item']} r{revision} back from {withdrawal['channel']}"
    phones = "Phones"
    limits = describe_limits(withdrawal)
    if limits:
        pulled += f", where it was {limits}"
        phones = "Those phones"

    if fallback == revision:
        return f"{pulled}. {phones} keep it, because this channel's list also holds another offer of it."
    if fallback:
        return f"{pulled}. {phones} get r{fallback}."
    return f"{pulled}. {phones} drop the item."
