"""Make a content repository: settings, schemas wired to editors, a CI check, and playbooks for agents.

It never changes a file that exists, so running it again adds only what is missing. To refresh the schemas and
playbooks after the profile or Packhouse has changed, delete them and run it again.
"""

import os
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import write_new
from studio_cli.folder.settings import FILE_NAME, Settings, find_settings
from studio_cli.folder.workspace import Workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.starter.layout import CHECK_SCRIPT, starter_files


def run(
    ctx: Context,
    folder: Annotated[Path, "The repository's folder. It is made if need be."],
    *,
    profile: Annotated[
        Path | None, "The folder of the game's own profile. Default: as in studio.toml."
    ] = None,
) -> Result:
    workspace = Workspace(ctx, _settings(folder, profile))
    own = workspace.settings.profile
    setting = Path(os.path.relpath(own, folder.resolve())).as_posix() if own else None
    files = {
        ctx.fenced(folder / name): text.encode() for name, text in starter_files(workspace, setting).items()
    }

    kept = [path for path in files if os.path.lexists(path)]
    written = [path for path in files if path not in kept]
    for path in written:
        write_new(path, files[path])
        if path.name == CHECK_SCRIPT:
            _make_executable(path)

    different = [path for path in kept if not _holds(path, files[path])]
    lines = [
        f"Wrote {counted(len(written), 'file')}, and left {len(kept)} as they were.",
        *(f"  wrote {path}" for path in written),
        *(
            f"  left  {path}" + (", which differs from a new one" if path in different else "")
            for path in kept
        ),
        f"Start at {folder / 'AGENTS.md'}.",
    ]
    return Result(
        data={
            "profile": workspace.profile.name,
            "kept": list(map(str, kept)),
            "different": list(map(str, different)),
            "start": str(folder / "AGENTS.md"),
        },
        outputs=list(map(str, written)),
        text="\n".join(lines),
    )


def _settings(folder: Path, profile: Path | None) -> Settings:
    """Those that will govern the folder. A `studio.toml` further up will not, once it has its own."""
    asked = profile.resolve() if profile else None
    if not (folder / FILE_NAME).is_file():
        return Settings(root=folder.resolve(), profile=asked)
    settings = find_settings(folder)
    if asked and asked != (settings.profile and settings.profile.resolve()):
        found = f"{FILE_NAME} exists and does not name the profile {profile}"
        hint = f"Set `profile` in {FILE_NAME}, and run this again without --profile."
        raise Refusal(Finding(rule="file-exists", file=str(folder / FILE_NAME), found=found, hint=hint))
    return settings


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and read_bounded(path, len(data)) == data


def _make_executable(path: Path) -> None:
    """For whoever may read it."""
    mode = path.stat().st_mode
    path.chmod(mode | (mode & 0o444) >> 2)
