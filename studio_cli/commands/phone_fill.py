"""Fill a store to ship inside the app, so that a first launch has content with no network.

It holds the required items as every phone gets them: no pack that is still rolling out.
"""

from pathlib import Path
from typing import Annotated

from packs.phone import Limits, Phone
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone import shared_flags

# A build can wait longer than a player.
_SECONDS = 1800


def run(
    ctx: Context,
    *,
    config: shared_flags.ConfigFlag,
    out: Annotated[Path, "The folder to fill, or to bring up to date."],
    platform: shared_flags.PlatformFlag,
    api: Annotated[int, "The engine API of the app that will hold it."],
    want: Annotated[list[str] | None, "An on-demand item to include."] = None,
) -> Result:
    shared_flags.check_folder("--out", out)
    want = shared_flags.check_items("--want", want)
    everyone = shared_flags.device_from(None, platform, api)
    with Phone(
        shared_flags.read_config(config), out, everyone, limits=Limits(splash_seconds=_SECONDS)
    ) as phone:
        outcome = phone.splash(want=want, progress=lambda now: ctx.progress(now.text, now.done, now.total))
    errors = shared_flags.findings_of(outcome)
    return Result(
        data={"items": outcome.items, "lacking": sorted(set(want) - outcome.items.keys())},
        errors=errors,
        tool_failed=bool(errors),
        outputs=[] if errors else [str(out)],
        text=shared_flags.in_words(outcome),
    )
