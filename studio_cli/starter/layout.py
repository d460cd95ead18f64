"""The files of a new content repository.

Their originals in `files/` have no leading dot, so that git and editors ignore them until they are written out.
"""

import json
from pathlib import Path
from string import Template

from packs.documents.generate.json_schema import document_schema
from packs.engine.kinds import KINDS
from studio_cli.folder.settings import SETTINGS_FILE
from studio_cli.folder.workspace import Workspace
from studio_cli.starter.facts import playbook_facts

CHECK_SCRIPT = "check.sh"
_ORIGINALS_FOLDER = Path(__file__).parent / "files"
# Both tables go from a path in the repository to the name of its original.
_COPIED_FILES = {
    ".gitattributes": "gitattributes",
    ".gitignore": "gitignore",
    ".github/workflows/check.yml": "workflow.yml",
    ".vscode/settings.json": "vscode.jsonc",
    CHECK_SCRIPT: "check.sh",
}
_PLAYBOOKS = {"AGENTS.md": "loop.md"} | {f"playbooks/{kind}.md": f"{kind}.md" for kind in KINDS}


def starter_files(workspace: Workspace, profile_setting: str | None) -> dict[str, str]:
    """Return the text of each file by its path in the repository. `profile_setting` goes into `studio.toml`."""
    facts = playbook_facts(workspace)
    files = {SETTINGS_FILE: _settings_text(profile_setting)}
    for path, original in _PLAYBOOKS.items():
        files[path] = Template(_read_original(original)).substitute(facts)
    for path, original in _COPIED_FILES.items():
        files[path] = _read_original(original)
    for kind in KINDS:
        schema = document_schema(kind, workspace.profile)
        # The folder is hidden, so that commands on the whole repository do not search it for documents.
        files[f".schemas/{kind}.json"] = json.dumps(schema, indent=1, ensure_ascii=False) + "\n"
    for kind in KINDS:
        files[f"{KINDS[kind].folder}/.gitkeep"] = ""
    return files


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
