"""The flags that say what an app tells its phone about itself, which decides the audiences that it is in."""

from dataclasses import replace
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.wire.app_versions import read_app_version
from packs.wire.audience import check_tag, split_names
from packs.wire.errors import BadAudience
from packs.wire.offers import Device
from packs.wire.regions import check_region
from studio_cli.framework.command_table import OnlyOnce
from studio_cli.phone.shared_flags import wrong_flag

_ONE_PHONE = OnlyOnce("It describes one phone, so run the command once for each value.")

RegionFlag = Annotated[str | None, "The region that the app tells its phone, such as DE.", _ONE_PHONE]
AppVersionFlag = Annotated[str | None, "The version that the app tells its phone, such as 2.3.1.", _ONE_PHONE]
TagFlag = Annotated[list[str] | None, "A tag that the app tells its phone, such as beta-testers."]


def with_audience_flags(
    device: Device, *, region: str | None, app_version: str | None, tags: list[str] | None
) -> Device:
    """Return the device with --region, --app-version and --tag. Raise a Refusal if one is wrong."""
    if app_version is not None and read_app_version(app_version) is None:
        raise wrong_flag("--app-version", app_version, "one app's version, such as 2.3.1, and not a range")
    tag_names = split_names(tags or [])
    try:
        if region is not None:
            check_region(region)
        for tag in tag_names:
            check_tag(tag)
    except BadAudience as error:
        raise Refusal(Finding(rule="usage", found=error.found, hint=error.hint)) from None
    return replace(device, region=region, app_version=app_version, tags=tag_names)
