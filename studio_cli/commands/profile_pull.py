"""Fetch the registry's engine profile, so that what passes here passes there."""

import json
import os
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.engine.loading import builtin_profile
from packs.packing.hashes import profile_hash
from studio_cli.folder.files import write_whole
from studio_cli.folder.settings import FILE_NAME, find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect

# Not `profile.json`, so that a profile which somebody is writing is never mistaken for a pulled one.
_PULLED = "registry-profile.json"


def run(
    ctx: Context,
    *,
    out: Annotated[
        Path | None, "The folder to write. Default: `profile` in studio.toml, else profile/."
    ] = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    settings = find_settings(Path.cwd())
    pulled = connect(ctx, settings, registry=registry, token=token).get("profile/")
    folder = ctx.fenced(out or settings.profile or settings.root / "profile")
    if others := [file.name for file in sorted(folder.glob("*.json")) if file.name != _PULLED]:
        found = f"{folder} holds a profile that was not pulled ({others[0]})"
        raise Refusal(
            Finding(rule="file-exists", file=str(folder), found=found, hint="Give a new folder as --out.")
        )
    write_whole(
        folder / _PULLED, json.dumps(pulled["profile"], indent=1, ensure_ascii=False).encode() + b"\n"
    )

    named = settings.profile is not None and settings.profile.resolve() == folder.resolve()
    in_use = named or (settings.profile is None and pulled["hash"] == profile_hash(builtin_profile()))
    unused = Finding(
        rule="profile-mismatch",
        file=str(settings.root / FILE_NAME),
        found="Documents here are not yet built with the pulled profile",
        hint=f"In {FILE_NAME}, set profile = {json.dumps(Path(os.path.relpath(folder, settings.root)).as_posix())}.",
    )
    return Result(
        data={name: pulled[name] for name in ("name", "api", "hash")} | {"folder": str(folder)},
        warnings=[] if in_use else [unused],
        outputs=[str(folder / _PULLED)],
        text=f"Pulled the profile {pulled['name']} (api {pulled['api']}) into {folder}.",
    )
