"""Fetch the registry's engine profile, so that what passes here passes there."""

import json
import os
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.engine.loading import builtin_profile
from packs.packing.hashes import profile_hash
from studio_cli.folder.files import write_user_file
from studio_cli.folder.settings import SETTINGS_FILE, Settings, find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect
from studio_cli.remote.profile import fetch_profile

# Not `profile.json`, so that a profile which somebody is writing is never mistaken for a pulled one.
_PULLED_FILE = "registry-profile.json"


def run(
    ctx: Context,
    *,
    out: Annotated[
        Path | None, "The folder to write. Default: `profile` in studio.toml, else profile/."
    ] = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Write the registry's profile into a folder, and warn if the documents here are built with another."""
    settings = find_settings(Path.cwd())
    client = connect(ctx, settings, registry=registry, token=token)
    pulled = fetch_profile(client)
    folder = ctx.fenced(out or settings.profile or settings.root / "profile")
    _require_no_other_profile(folder)
    file = folder / _PULLED_FILE
    write_user_file(file, json.dumps(pulled["profile"], indent=1, ensure_ascii=False).encode() + b"\n")

    if settings.profile is None:
        is_in_use = pulled["hash"] == profile_hash(builtin_profile())
    else:
        is_in_use = settings.names_profile(folder)
    warnings = []
    if not is_in_use:
        warnings.append(_profile_not_in_use(settings, folder))
    return Result(
        data={"name": pulled["name"], "api": pulled["api"], "hash": pulled["hash"], "folder": str(folder)},
        warnings=warnings,
        outputs=[str(file)],
        text=f"Pulled the profile {pulled['name']} (api {pulled['api']}) into {folder}.",
    )


def _require_no_other_profile(folder: Path) -> None:
    """Raise a Refusal if the folder holds any JSON file but a pulled profile."""
    for file in sorted(folder.glob("*.json")):
        if file.name != _PULLED_FILE:
            found = f"{folder} holds a profile that was not pulled ({file.name})"
            hint = "Give a new folder as --out."
            raise Refusal(Finding(rule="file-exists", file=str(folder), found=found, hint=hint))


def _profile_not_in_use(settings: Settings, folder: Path) -> Finding:
    """Return the warning that says how to make `studio.toml` name the pulled profile."""
    relative_folder = Path(os.path.relpath(folder, settings.root)).as_posix()
    return Finding(
        rule="profile-mismatch",
        file=str(settings.root / SETTINGS_FILE),
        found="Documents here are not yet built with the pulled profile",
        hint=f"In {SETTINGS_FILE}, set profile = {json.dumps(relative_folder)}.",
    )
