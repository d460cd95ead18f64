"""The app that `catalog` and `why` speak of."""

from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed
from packs.wire.offers import Device
from studio_cli.remote.client import Client

ApiFlag = Annotated[int | None, "The app's engine API. Default: that of the registry's profile."]
PlatformFlag = Annotated[str | None, "The app's platform. Default: android, or else the profile's first."]


def device_for(client: Client, *, id: str | None, platform: str | None, api: int | None) -> Device:
    profile = client.get("profile/")["profile"]
    platforms = profile["platforms"]
    platform = platform or ("android" if "android" in platforms else platforms[0])
    if platform not in platforms:
        found = f"{platform!r} is not a platform"
        raise Refusal(
            Finding(rule="usage", found=found, allowed=listed(platforms), hint=choose(platform, platforms))
        )
    return Device(id=id, platform=platform, api=profile["api"] if api is None else api)
