"""List what an app can play from a channel, for shops and seasons.

An item is listed once every such app gets it: one that is only rolling out is named under `rolling`.
`coming` has what is approved to start later, and `ending` what has an end.
"""

from contextlib import suppress
from typing import Annotated

from packs.base.plain_text import join_lines
from packs.wire.channels import Channel
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone.app_flags import ApiFlag, PlatformFlag, device_from_app_flags
from studio_cli.phone.audience_flags import AppVersionFlag, RegionFlag, TagFlag, with_audience_flags
from studio_cli.remote.catalogue import Catalogue
from studio_cli.remote.client import LARGE_PAGE, NotFound, RegistryFlag, TokenFlag, connect


def run(
    ctx: Context,
    *,
    channel: Annotated[Channel, "Whose list to read."],
    api: ApiFlag = None,
    platform: PlatformFlag = None,
    region: RegionFlag = None,
    app_version: AppVersionFlag = None,
    tag: TagFlag = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """List the offer that every such app takes of each item, and what is rolling out, coming or ending."""
    client = connect(ctx, registry=registry, token=token)
    # A device with no id is outside every rollout.
    device = device_from_app_flags(client, device_id=None, platform=platform, api=api)
    device = with_audience_flags(device, region=region, app_version=app_version, tags=tag)
    catalogue = Catalogue(device)
    for entry_json in client.get_rows(f"channels/{channel}/items/", limit=LARGE_PAGE):
        catalogue.add_entry(entry_json)
    # A registry of version 1.0 has no such route.
    with suppress(NotFound):
        for coming_json in client.get_rows("coming/", limit=LARGE_PAGE):
            catalogue.add_coming(coming_json)
    return Result(
        data={"channel": channel, "api": device.api, "platform": device.platform, **catalogue.to_json()},
        text=join_lines(catalogue.lines()) or f"{channel} offers such an app nothing.",
    )
