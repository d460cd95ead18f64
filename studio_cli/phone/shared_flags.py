"""The flags, and the report of a sync, for the commands that run the reference phone."""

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

_MAX_API = 2**31 - 1
_MAX_CONFIG_BYTES = 1_000_000
_STATUS_HINTS = {
    Status.OFFLINE: "Check that the config's `cdn` is reachable and serves this channel, then sync again.",
    Status.WAITING: "Sync again to resume. If the store or the disk is full, want fewer items or free space.",
    Status.STALE: "Check this machine's clock, and that the registry is running and publishing.",
    Status.UNTRUSTED: "Check that the config's `cdn` serves the files of the registry that wrote it, unchanged.",
}


def read_config(file: Path) -> Config:
    """Read the file that `studio phone config` wrote. Raise a Refusal if it is not one."""
    try:
        return Config.from_bytes(read_bounded(file, _MAX_CONFIG_BYTES))
    except WireError as error:
        hint = "Write it again with `studio phone config --channel CHANNEL --out FILE`."
        raise Refusal(Finding(rule="bad-phone-config", file=str(file), found=str(error), hint=hint)) from None


def device_from_flags(device_id: str | None, platform: str, api: int | None) -> Device:
    """Return the device that --device, --platform and --api describe. Raise a Refusal if one is wrong."""
    if device_id == "":
        raise wrong_flag("--device", device_id, "any text that is not empty, such as phone-1")
    if not PLATFORM.fullmatch(platform):
        raise wrong_flag("--platform", platform, "a platform of the engine profile, such as android")
    if api is None:
        api = _MAX_API
    if not 0 <= api <= _MAX_API:
        raise wrong_flag("--api", api, "the app's engine API, such as 1")
    return Device(id=device_id, platform=platform, api=api)


def check_items(flag: str, items: list[str] | None) -> list[str]:
    """Return the values of a repeated flag as a list. Raise a Refusal if one is not an item's name."""
    items = items or []
    for item in items:
        if not ITEM.fullmatch(item):
            allowed = "one item as KIND/ID, such as map/tiny-arena; repeat the flag for more"
            raise wrong_flag(flag, item, allowed)
    return items


def check_folder(flag: str, folder: Path) -> None:
    """Raise a Refusal if a file stands where this folder, or a folder above it, must be."""
    for path in (folder, *folder.parents):
        if path.exists() and not path.is_dir():
            raise wrong_flag(flag, str(folder), "a folder, which need not exist yet")


def wrong_flag(flag: str, value: object, allowed: str) -> Refusal:
    """Return the Refusal for a flag whose value is not allowed."""
    found = f"{flag} is {value!r}"
    return Refusal(Finding(rule="usage", found=found, allowed=allowed, hint=f"Give {flag} {allowed}."))


def outcome_findings(outcome: Outcome) -> list[Finding]:
    """Return one finding that says why a sync did not bring the phone up to date, or none if it did."""
    if outcome.status is Status.CURRENT:
        return []
    found, *other_problems = outcome.problems
    if other_problems:
        found += f" (and {len(other_problems)} more)"
    return [Finding(rule=f"phone-{outcome.status}", found=found, hint=_STATUS_HINTS[outcome.status])]


def describe_outcome(outcome: Outcome) -> str:
    """Return the status of a sync, and the items that the phone holds, as lines for people."""
    status = str(outcome.status)
    if outcome.note:
        status += f": {outcome.note}"
    formulas = "on" if outcome.formulas else "off"
    lines = [status, f"{counted(len(outcome.items), 'item')}, formulas {formulas}"]
    for item, pack in outcome.items.items():
        lines.append(f"{item}  {pack}")
    return "\n".join(lines)
