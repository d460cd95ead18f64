"""Make a content repository: settings, schemas wired to editors, a CI check, and playbooks for agents.

It never changes a file that exists, so running it again adds only what is missing. To refresh the schemas and
playbooks after the profile or Packhouse has changed, delete them and run it again.
"""

import os
import stat
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.base.plain_text import join_lines
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import write_new
from studio_cli.folder.settings import SETTINGS_FILE, Settings, find_settings
from studio_cli.folder.workspace import Workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.starter.layout import CHECK_SCRIPT, starter_files

# For the owner, the group and the others: the bit that lets them read, and the bit that lets them execute.
_READ_AND_EXECUTE_BITS = (
    (stat.S_IRUSR, stat.S_IXUSR),
    (stat.S_IRGRP, stat.S_IXGRP),
    (stat.S_IROTH, stat.S_IXOTH),
)


def run(
    ctx: Context,
    folder: Annotated[Path, "The repository's folder. It is made if need be."],
    *,
    profile: Annotated[
        Path | None, "The folder of the game's own profile. Default: as in studio.toml."
    ] = None,
) -> Result:
    """Write the starter files that the folder lacks, and report those that were already there."""
    workspace = Workspace(ctx, _settings_for_new_repository(folder, profile))
    profile_setting = None
    if workspace.settings.profile:
        profile_setting = Path(os.path.relpath(workspace.settings.profile, folder.resolve())).as_posix()
    files = {}
    for name, text in starter_files(workspace, profile_setting).items():
        files[ctx.fenced(folder / name)] = text.encode()

    kept = [path for path in files if os.path.lexists(path)]
    written = [path for path in files if path not in kept]
    lines = [f"Wrote {counted(len(written), 'file')}, and left {len(kept)} as they were."]
    for path in written:
        write_new(path, files[path])
        if path.name == CHECK_SCRIPT:
            _make_executable(path)
        lines.append(f"  wrote {path}")
    different = []
    for path in kept:
        if _file_holds(path, files[path]):
            lines.append(f"  left  {path}")
        else:
            different.append(path)
            lines.append(f"  left  {path}, which differs from a new one")
    lines.append(f"Start at {folder / 'AGENTS.md'}.")
    return Result(
        data={
            "profile": workspace.profile.name,
            "kept": list(map(str, kept)),
            "different": list(map(str, different)),
            "start": str(folder / "AGENTS.md"),
        },
        outputs=list(map(str, written)),
        text=join_lines(lines),
    )


def _settings_for_new_repository(folder: Path, profile: Path | None) -> Settings:
    """Return the settings that the folder will have. Raise a Refusal if its `studio.toml` disagrees with `profile`.

    A `studio.toml` further up does not count, because the folder gets its own.
    """
    requested_profile = profile.resolve() if profile else None
    settings_file = folder / SETTINGS_FILE
    if not settings_file.is_file():
        return Settings(root=folder.resolve(), profile=requested_profile)
    settings = find_settings(folder)
    if requested_profile and not settings.names_profile(requested_profile):
        found = f"{SETTINGS_FILE} exists and does not name the profile {profile}"
        hint = f"Set `profile` in {SETTINGS_FILE}, and run this again without --profile."
        raise Refusal(Finding(rule="file-exists", file=str(settings_file), found=found, hint=hint))
    return settings


def _file_holds(path: Path, data: bytes) -> bool:
    """Return whether `path` is a file with exactly these bytes."""
    return path.is_file() and read_bounded(path, len(data)) == data


def _make_executable(path: Path) -> None:
    """Let whoever may read the file execute it too."""
    mode = path.stat().st_mode
    for read_bit, execute_bit in _READ_AND_EXECUTE_BITS:
        if mode & read_bit:
            mode |= execute_bit
    path.chmod(mode)
