"""What the commands that run the reference phone share."""

from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.names import ITEM
from packs.phone import Config, Device, Outcome, Status, WireError
from packs.wire.report import PLATFORM
from studio_cli.folder.document_paths import read_bounded

ConfigFlag = Annotated[Path, "The file that `studio phone config` wrote."]
PlatformFlag = Annotated[str, "The phone's platform."]
ApiFlag = Annotated[int | None, "The app's engine API. By default it is new enough for every pack."]

_NEWEST_API = 2**31 - 1
_MAX_CONFIG_BYTES = 1_000_000
_HINTS = {
    Status.OFFLINE: "Check that the config's `cdn` is reachable and serves this channel, then sync again.",
    Status.WAITING: "Sync again to resume. If the store or the disk is full, want fewer items or free space.",
    Status.STALE: "Check this machine's clock, and that the registry is running and publishing.",
    Status.UNTRUSTED: "Check that the config's `cdn` serves the files of the registry that wrote it, unchanged.",
}


def read_config(file: Path) -> Config:
    try:
        return Config.from_bytes(read_bounded(file, _MAX_CONFIG_BYTES))
    except WireError as error:
        hint = "Write it again with `studio phone config --channel CHANNEL --out FILE`."
        raise Refusal(Finding(rule="bad-phone-config", file=str(file), found=str(error), hint=hint)) from None


def device_from(id: str | None, platform: str, api: int | None) -> Device:
    if id == "":
        raise wrong_flag("--device", id, "any text that is not empty, such as phone-1")
    if not PLATFORM.fullmatch(platform):
        raise wrong_flag("--platform", platform, "a platform of the engine profile, such as android")
    if api is not None and not 0 <= api <= _NEWEST_API:
        raise wrong_flag("--api", api, "the app's engine API, such as 1")
    return Device(id=id, platform=platform, api=_NEWEST_API if api is None else api)


def check_items(flag: str, items: list[str] | None) -> list[str]:
    for item in items or ():
        if not ITEM.fullmatch(item):
            raise wrong_flag(
                flag, item, "one item as KIND/ID, such as map/tiny-arena; repeat the flag for more"
            )
    return items or []


def check_folder(flag: str, folder: Path) -> None:
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise wrong_flag(flag, str(folder), "a folder, which need not exist yet")


def wrong_flag(flag: str, value: object, allowed: str) -> Refusal:
    return Refusal(
        Finding(rule="usage", found=f"{flag} is {value!r}", allowed=allowed, hint=f"Give {flag} {allowed}.")
    )


def findings_of(outcome: Outcome) -> list[Finding]:
    if outcome.status is Status.CURRENT:
        return []
    first, *rest = outcome.problems
    found = f"{first} (and {len(rest)} more)" if rest else first
    return [Finding(rule=f"phone-{outcome.status}", found=found, hint=_HINTS[outcome.status])]


def in_words(outcome: Outcome) -> str:
    status = f"{outcome.status}: {outcome.note}" if outcome.note else outcome.status
    items = (f"{item}  {pack}" for item, pack in outcome.items.items())
    held = f"{counted(len(outcome.items), 'item')}, formulas {'on' if outcome.formulas else 'off'}"
    return "\n".join([status, held, *items])
