"""Run one splash on the reference phone.

It ends within 15 s whatever the CDN does, and counts no load. `items` is what the store can play, and `skipped`
says why it may take no offer of an item that it would otherwise fetch.
"""

from pathlib import Path
from typing import Annotated

from packs.phone import Phone, Progress
from packs.wire.offers import Skip
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone import shared_flags


def run(
    ctx: Context,
    *,
    config: shared_flags.ConfigFlag,
    store: Annotated[Path, "The phone's own folder. It is made if need be."],
    device: Annotated[str, "The device id, which decides its place in rollouts."],
    platform: shared_flags.PlatformFlag = "android",
    api: shared_flags.ApiFlag = None,
    owned: Annotated[list[str] | None, "An item that the player owns: fetched, and never evicted."] = None,
    want: Annotated[list[str] | None, "An on-demand item to fetch."] = None,
    shipped: Annotated[Path | None, "A store that `studio phone fill` made, as if inside the app."] = None,
) -> Result:
    shared_flags.check_folder("--store", store)
    if shipped and not shipped.is_dir():
        raise shared_flags.wrong_flag("--shipped", str(shipped), "the folder that `studio phone fill` wrote")
    owned, want = shared_flags.check_items("--owned", owned), shared_flags.check_items("--want", want)
    settings, identity = shared_flags.read_config(config), shared_flags.device_from(device, platform, api)

    def show(progress: Progress) -> None:
        ctx.progress(progress.text, progress.done, progress.total)

    with Phone(settings, store, identity, owned=owned, shipped=shipped) as phone:
        outcome = phone.splash(want=want, progress=show)
        skipped = phone.skipped(*want)
    lacking = sorted({*owned, *want} - outcome.items.keys())
    data = {
        "status": outcome.status.value,
        "items": outcome.items,
        "formulas": outcome.formulas,
        "note": outcome.note,
        "lacking": lacking,
        "skipped": skipped,
    }
    lines = [
        shared_flags.in_words(outcome),
        *(_passed_over(item, why, platform) for item, why in skipped.items()),
    ]
    lines += [f"{item}  lacking: the phone cannot play it" for item in lacking if item not in skipped]
    return Result(data=data, warnings=shared_flags.findings_of(outcome), text="\n".join(lines))


def _passed_over(item: str, why: str, platform: str) -> str:
    advice = f". It has no files for {platform!r}: check --platform" if why == Skip.NOT_ON_PLATFORM else ""
    return f"{item}  skipped: {why}{advice}"
