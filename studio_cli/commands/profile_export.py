"""Write an engine profile as the game's runtime reads it: defaults, bounds and bindings in stored units."""

import json
from pathlib import Path
from typing import Annotated

from packs.documents.profiles import load_profile
from packs.engine.loading import BUILTIN_FOLDER
from packs.packing.profile_export import export_profile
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
    out: Annotated[Path | None, "The file to write. Without it, the export is printed."] = None,
) -> Result:
    """Check a profile, and write or print its export."""
    profile = load_profile(folder or find_settings(Path.cwd()).profile or BUILTIN_FOLDER)
    exported = export_profile(profile)
    text = json.dumps(exported, separators=(",", ":"))
    data = {key: exported[key] for key in ("name", "api", "simVersion", "hash")}
    if out is None:
        return Result(data={**data, "profile": exported}, text=text)
    write_user_file(out, text.encode() + b"\n")
    return Result(
        data=data,
        outputs=[str(out)],
        text=f"Exported the profile {profile.name} (api {profile.api}, simVersion {profile.sim_version}) to {out}.",
    )
