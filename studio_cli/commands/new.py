"""Start a document from a template. It passes the gate as it is."""

import re
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed, quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.reader import read_json
from packs.documents.compiler.assets_and_deps import DOCUMENT_ID, DOCUMENT_ID_IN_WORDS
from packs.documents.compiler.blocks import slug
from packs.documents.edit.fmt import format_document
from packs.documents.edit.text_edits import Editor
from packs.engine.kinds import KINDS, Kind
from packs.engine.profile import Profile
from packs.engine.templates import templates
from studio_cli.folder.files import names_a_file, write_new
from studio_cli.folder.workspace import workspace_of
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    kind: Annotated[Kind, "What to make."],
    id: Annotated[str, "Its id, such as lava-pit."],
    *,
    template: Annotated[str | None, "Which template. A wrong name lists them."] = None,
    out: Annotated[Path | None, "The file to write, or a folder. By default ID.json."] = None,
) -> Result:
    if not re.fullmatch(DOCUMENT_ID, id):
        hint = f'Use an id such as "{slug(id)}".'
        raise Refusal(Finding(rule="bad-id", found=quoted(id), allowed=DOCUMENT_ID_IN_WORDS, hint=hint))
    path = out if out and names_a_file(out) else (out or Path()) / f"{id}.json"
    workspace = workspace_of(ctx, ctx.fenced(path))
    known = templates(kind, workspace.settings.profile)
    name = template or KINDS[kind].default_template
    if name not in known:
        found = f"No {kind} template is called {quoted(name)}"
        raise Refusal(
            Finding(rule="unknown-template", found=found, allowed=listed(known), hint=choose(name, known))
        )
    data = _named(known[name], id, workspace.profile)
    workspace.build(known[name], data, workspace.parse(known[name], data))
    write_new(path, data)
    return Result(
        data={"item": f"{kind}/{id}", "file": str(path), "template": name, "templates": list(known)},
        outputs=[str(path)],
        text=f"Wrote {path}, from the template {name}.",
    )


def _named(template: Path, id: str, profile: Profile) -> bytes:
    editor = Editor(read_json(template.read_bytes()))
    for key, value in {"id": id, "title": re.sub(r"[-_.]+", " ", id).strip().title()}.items():
        editor.put(editor.root, [key], Tree.holding(value))
    return format_document(read_json(editor.to_bytes()), profile).encode()
