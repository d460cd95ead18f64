"""Fill a store to ship inside the app, so that a first launch has content with no network.

It holds the required items as every phone gets them: no pack that is still rolling out, is preloaded, has
an end, or is only for some regions, app versions or tags.
"""

from pathlib import Path
from typing import Annotated

from packs.phone import Progress
from packs.phone.phone import FillingPhone
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone import shared_flags

# A build can wait longer than a player.
_SPLASH_SECONDS = 1800


def run(
    ctx: Context,
    *,
    config: shared_flags.ConfigFlag,
    out: Annotated[Path, "The folder to fill, or to bring up to date."],
    platform: shared_flags.PlatformFlag,
    api: Annotated[int, "The engine API of the app that will hold it."],
    want: Annotated[list[str] | None, "An on-demand item to include."] = None,
) -> Result:
    """Sync a store at `out`, as a phone that is in no rollout. An incomplete sync is a failure."""
    shared_flags.check_folder("--out", out)
    want = shared_flags.check_items("--want", want)
    # A device with no id is outside every rollout.
    device = shared_flags.device_from_flags(None, platform, api)
    phone_config = shared_flags.read_config(config)

    def report_progress(progress: Progress) -> None:
        ctx.progress(progress.text, progress.done, progress.total)

    with FillingPhone(phone_config, out, device, splash_seconds=_SPLASH_SECONDS) as phone:
        outcome = phone.splash(want=want, progress=report_progress)
    data = {"items": outcome.items, "lacking": sorted(set(want) - outcome.items.keys())}
    text = shared_flags.describe_outcome(outcome)
    errors = shared_flags.outcome_findings(outcome)
    if errors:
        return Result(data=data, errors=errors, tool_failed=True, text=text)
    return Result(data=data, outputs=[str(out)], text=text)
