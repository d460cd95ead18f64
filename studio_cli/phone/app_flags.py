"""The flags with which `catalog` and `why` describe an app."""

from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed
from packs.wire.offers import Device
from studio_cli.remote.client import Client
from studio_cli.remote.profile import fetch_profile

ApiFlag = Annotated[int | None, "The app's engine API. Default: that of the registry's profile."]
PlatformFlag = Annotated[str | None, "The app's platform. Default: android, or else the profile's first."]


def device_from_app_flags(
    client: Client, *, device_id: str | None, platform: str | None, api: int | None
) -> Device:
    """Return the device that the flags describe, with defaults from the registry's profile.

    Raises a Refusal if the profile has no such platform.
    """
    profile = fetch_profile(client)["profile"]
    platforms = profile["platforms"]
    if not platform:
        platform = "android" if "android" in platforms else platforms[0]
    if platform not in platforms:
        found = f"{platform!r} is not a platform"
        hint = choose(platform, platforms)
        raise Refusal(Finding(rule="usage", found=found, allowed=listed(platforms), hint=hint))
    if api is None:
        api = profile["api"]
    return Device(id=device_id, platform=platform, api=api)
