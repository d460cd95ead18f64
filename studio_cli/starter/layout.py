"""The files of a content repository, by their paths in it.

Those in `files/` have no leading dot, so that they mean nothing to git or to an editor until they are written out.
"""

import json
from pathlib import Path
from string import Template

from packs.documents.generate.json_schema import document_schema
from packs.engine.kinds import KINDS, Kind
from packs.engine.profile import Profile
from studio_cli.folder.settings import FILE_NAME
from studio_cli.folder.workspace import Workspace
from studio_cli.starter.facts import facts

CHECK_SCRIPT = "check.sh"
_FILES = Path(__file__).parent / "files"
_COPIED = {
    ".gitattributes": "gitattributes",
    ".gitignore": "gitignore",
    ".github/workflows/check.yml": "workflow.yml",
    ".vscode/settings.json": "vscode.jsonc",
    CHECK_SCRIPT: "check.sh",
}
_FILLED_IN = {"AGENTS.md": "loop.md"} | {f"playbooks/{kind}.md": f"{kind}.md" for kind in KINDS}


def starter_files(workspace: Workspace, profile_setting: str | None) -> dict[str, str]:
    values = facts(workspace)
    return {
        FILE_NAME: _settings(profile_setting),
        **{path: Template(_read(name)).substitute(values) for path, name in _FILLED_IN.items()},
        **{path: _read(name) for path, name in _COPIED.items()},
        # Hidden, so that commands on the whole folder do not read them in search of documents.
        **{f".schemas/{kind}.json": _schema(kind, workspace.profile) for kind in KINDS},
        **{f"{kind}s/.gitkeep": "" for kind in KINDS},
    }


def _settings(profile: str | None) -> str:
    # A JSON string is also a TOML string.
    line = f"profile = {json.dumps(profile, ensure_ascii=False)}" if profile else '# profile = "profile"'
    return Template(_read("settings.toml")).substitute(profile=line)


def _schema(kind: Kind, profile: Profile) -> str:
    return json.dumps(document_schema(kind, profile), indent=1, ensure_ascii=False) + "\n"


def _read(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")
