"""Fill a store to ship inside the app, so that a first launch has content with no network.

It holds the required items as every phone gets them: no pack that is still rolling out.
"""

from pathlib import Path
from typing import Annotated

from packs.phone import Limits, Phone
from studio_cli import phones
from studio_cli.context import Context
from studio_cli.result import Result

# A build can wait longer than a player.
_SECONDS = 1800


def run(
    ctx: Context,
    *,
    config: phones.ConfigFlag,
    out: Annotated[Path, "The folder to fill, or to bring up to date."],
    platform: phones.PlatformFlag,
    api: Annotated[int, "The engine API of the app that will hold it."],
    want: Annotated[list[str] | None, "An on-demand item to include."] = None,
) -> Result:
    phones.check_folder("--out", out)
    want = phones.check_items("--want", want)
    everyone = phones.device_from(None, platform, api)
    with Phone(phones.read_config(config), out, everyone, limits=Limits(splash_seconds=_SECONDS)) as phone:
        outcome = phone.splash(want=want, progress=lambda now: ctx.progress(now.text, now.done, now.total))
    errors = phones.findings_of(outcome)
    return Result(
        data={"items": outcome.items, "lacking": sorted(set(want) - outcome.items.keys())},
        errors=errors,
        tool_failed=bool(errors),
        outputs=[] if errors else [str(out)],
        text=phones.in_words(outcome),
    )
