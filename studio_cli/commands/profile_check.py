"""Check an engine profile: its schema, its bindings, its defaults and its examples."""

import json
from pathlib import Path
from typing import Annotated

from packs.documents.profiles import load_profile
from packs.engine.checks.compatibility import removals
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile, builtin_with
from packs.engine.profile import Profile
from packs.packing.hashes import profile_hash
from studio_cli.folder.files import write_user_file
from studio_cli.folder.settings import find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    folder: Annotated[
        Path | None, "The profile. By default the one in studio.toml, or the built-in one."
    ] = None,
    *,
    against: Annotated[Path | None, "An earlier profile, to which this one may only add."] = None,
    out: Annotated[
        Path | None, "Write the whole profile as one file, which is what a registry takes."
    ] = None,
) -> Result:
    """Load and check a profile. If asked, compare it with an earlier one, and write it as one file."""
    profile = load_profile(folder or find_settings(Path.cwd()).profile or BUILTIN_FOLDER)
    if against:
        errors = removals(_load_earlier(against, profile), profile)
        if errors:
            return Result(errors=errors)
    outputs = []
    if out:
        write_user_file(out, json.dumps(profile.source, indent=1, ensure_ascii=False).encode() + b"\n")
        outputs.append(str(out))
    blocks = [{"type": block_type} for block_type in profile.blocks]
    nodes = [{"type": node_type} for node_type in profile.nodes]
    return Result(
        data={
            "name": profile.name,
            "api": profile.api,
            "hash": profile_hash(profile),
            "blocks": blocks,
            "nodes": nodes,
        },
        outputs=outputs,
        text=f"The profile {profile.name} is sound: api {profile.api}, {len(blocks)} blocks, {len(nodes)} nodes.",
    )


def _load_earlier(path: Path, later: Profile) -> Profile:
    """Load the profile to compare with. If it is the built-in one, leave out the additions that `later` declines."""
    earlier = load_profile(path)
    if profile_hash(earlier) != profile_hash(builtin_profile()):
        return earlier
    kept_releases = [release for release, api in earlier.adopts.items() if later.adopts.get(release) == api]
    return builtin_with(kept_releases)
