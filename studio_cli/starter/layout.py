"""The files of a new content repository.

Their originals in `files/` have no leading dot, so that git and editors ignore them until they are written out.
"""

import json
from pathlib import Path
from string import Template

from packs.documents.generate.json_schema import document_schema
from packs.engine.kinds import KINDS, Kind
from packs.engine.profile import Profile
from studio_cli.folder.settings import SETTINGS_FILE
from studio_cli.folder.workspace import Workspace
from studio_cli.starter.facts import playbook_facts

CHECK_SCRIPT = "check.sh"
_ORIGINALS_FOLDER = Path(__file__).parent / "files"
# By its path in the repository, the name of each original.
_COPIED_FILES = {
    ".gitattributes": "gitattributes",
    ".gitignore": "gitignore",
    ".github/workflows/check.yml": "workflow.yml",
    ".vscode/settings.json": "vscode.jsonc",
    CHECK_SCRIPT: "check.sh",
}


def starter_files(workspace: Workspace, profile_setting: str | None) -> dict[str, str]:
    """Return the text of each file by its path in the repository. `profile_setting` goes into `studio.toml`."""
    kinds = _kinds_with_blocks(workspace.profile)
    facts = playbook_facts(workspace, kinds)
    files = {SETTINGS_FILE: _settings_text(profile_setting)}
    files["AGENTS.md"] = Template(_read_original("loop.md")).substitute(facts)
    for path, original in _COPIED_FILES.items():
        files[path] = _read_original(original)
    for kind in kinds:
        files[f"playbooks/{kind}.md"] = Template(_read_original(f"{kind}.md")).substitute(facts)
        schema = document_schema(kind, workspace.profile)
        # The folder is hidden, so that commands on the whole repository do not search it for documents.
        files[f".schemas/{kind}.json"] = json.dumps(schema, indent=1, ensure_ascii=False) + "\n"
        files[f"{KINDS[kind].folder}/.gitkeep"] = ""
    return files


def _kinds_with_blocks(profile: Profile) -> list[Kind]:
    """Return the kinds that a game's documents can be: only `data`, if its profile has only tables.

    A profile with no blocks yet gets every kind.
    """
    used: set[str] = set()
    for spec in profile.blocks.values():
        used.update(spec.kinds)
    return [kind for kind in KINDS if kind in used] or list(KINDS)


def _settings_text(profile_setting: str | None) -> str:
    """Return the text of `studio.toml`. With no profile, that setting is only a comment."""
    if profile_setting:
        # A JSON string is also a TOML string.
        profile_line = f"profile = {json.dumps(profile_setting, ensure_ascii=False)}"
    else:
        profile_line = '# profile = "profile"'
    return Template(_read_original("settings.toml")).substitute(profile=profile_line)


def _read_original(name: str) -> str:
    return (_ORIGINALS_FOLDER / name).read_text(encoding="utf-8")
