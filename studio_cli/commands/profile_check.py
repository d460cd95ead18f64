"""Check an engine profile: its schema, its bindings, its defaults and its examples."""

import json
from pathlib import Path
from typing import Annotated

from packs.documents.profiles import load_profile
from packs.engine.checks.compatibility import removals
from packs.engine.loading import BUILTIN_FOLDER
from packs.packing.hashes import profile_hash
from studio_cli.folder.files import write_whole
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
    profile = load_profile(folder or find_settings(Path.cwd()).profile or BUILTIN_FOLDER)
    if against and (errors := removals(load_profile(against), profile)):
        return Result(errors=errors)
    if out:
        write_whole(out, json.dumps(profile.source, indent=1, ensure_ascii=False).encode() + b"\n")
    blocks, nodes = list(profile.blocks), list(profile.nodes)
    return Result(
        data={
            "name": profile.name,
            "api": profile.api,
            "hash": profile_hash(profile),
            "blocks": [{"type": type} for type in blocks],
            "nodes": [{"type": type} for type in nodes],
        },
        outputs=[str(out)] if out else [],
        text=f"The profile {profile.name} is sound: api {profile.api}, {len(blocks)} blocks, {len(nodes)} nodes.",
    )
