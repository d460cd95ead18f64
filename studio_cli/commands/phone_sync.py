"""Run one splash on the reference phone.

It ends within 15 s whatever the CDN does, and counts no load. `items` is what the store can play, and `skipped`
says why it may take no offer of an item that it would otherwise fetch. Time that is left goes to preloads,
and `preloaded` lists those that the store then holds.
"""

import time
from pathlib import Path
from typing import Annotated

from packs.phone import Limits, Progress
from packs.phone.phone import InspectedPhone
from packs.wire.offers import Skip
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone import shared_flags
from studio_cli.phone.audience_flags import AppVersionFlag, RegionFlag, TagFlag, with_audience_flags
from studio_cli.phone.offer_text import format_time, iso_time


def run(
    ctx: Context,
    *,
    config: shared_flags.ConfigFlag,
    store: Annotated[Path, "The phone's own folder. It is made if need be."],
    device: Annotated[str, "The device id, which decides its place in rollouts."],
    platform: shared_flags.PlatformFlag = "android",
    api: shared_flags.ApiFlag = None,
    region: RegionFlag = None,
    app_version: AppVersionFlag = None,
    tag: TagFlag = None,
    owned: Annotated[list[str] | None, "An item that the player owns: fetched, and never evicted."] = None,
    want: Annotated[list[str] | None, "An on-demand item to fetch."] = None,
    shipped: Annotated[Path | None, "A store that `studio phone fill` made, as if inside the app."] = None,
) -> Result:
    """Sync one phone's store, and report what it can play and what it lacks."""
    shared_flags.check_folder("--store", store)
    if shipped and not shipped.is_dir():
        raise shared_flags.wrong_flag("--shipped", str(shipped), "the folder that `studio phone fill` wrote")
    owned = shared_flags.check_items("--owned", owned)
    want = shared_flags.check_items("--want", want)
    phone_config = shared_flags.read_config(config)
    phone_device = shared_flags.device_from_flags(device, platform, api)
    phone_device = with_audience_flags(phone_device, region=region, app_version=app_version, tags=tag)

    def report_progress(progress: Progress) -> None:
        ctx.progress(progress.text, progress.done, progress.total)

    with InspectedPhone(phone_config, store, phone_device, owned=owned, shipped=shipped) as phone:
        deadline = time.monotonic() + Limits().splash_seconds
        outcome = phone.splash(want=want, progress=report_progress)
        skipped = phone.skipped(*want)
        ends = phone.ends()
        phone.wait(max(0, deadline - time.monotonic()))
        preloaded = phone.preloaded()

    lacking = sorted({*owned, *want} - outcome.items.keys())

    lines = [shared_flags.describe_outcome(outcome)]
    for item, until in ends.items():
        lines.append(f"{item}  ends at {format_time(until)}")
    for item, pack in preloaded.items():
        lines.append(f"{item}  preloaded: {pack}")
    for item, reason in skipped.items():
        line = f"{item}  skipped: {reason}"
        if reason == Skip.NOT_ON_PLATFORM:
            line += f". It has no files for {platform!r}: check --platform"
        lines.append(line)
    for item in lacking:
        if item not in skipped:
            lines.append(f"{item}  lacking: the phone cannot play it")
    data = {
        "status": outcome.status.value,
        "items": outcome.items,
        "formulas": outcome.formulas,
        "note": outcome.note,
        "lacking": lacking,
        "skipped": skipped,
        "ends": {item: iso_time(until) for item, until in ends.items()},
        "preloaded": preloaded,
    }
    return Result(data=data, warnings=shared_flags.outcome_findings(outcome), text="\n".join(lines))
