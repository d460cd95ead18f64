"""Start a document from a template. It passes the gate as it is."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed, quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.reader import read_json
from packs.documents.compiler.assets_and_deps import DOCUMENT_ID_IN_WORDS
from packs.documents.compiler.blocks import slug
from packs.documents.edit.fmt import format_document
from packs.documents.edit.text_edits import Editor
from packs.documents.generate.examples import example_block
from packs.engine.kinds import KINDS, Kind
from packs.engine.loading import BUILTIN_FOLDER
from packs.engine.profile import Profile
from packs.engine.tables import is_table
from packs.engine.templates import find_templates
from packs.names import DOCUMENT_ID_PATTERN
from studio_cli.editing.tables import usual_table_id
from studio_cli.folder.files import choose_out_file, write_new
from studio_cli.folder.workspace import Workspace, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


class Draft(NamedTuple):
    """A new document's text, the template that it came from, and the names of all templates of its kind."""

    data: bytes
    template: str
    templates: list[str]


def run(
    ctx: Context,
    kind: Annotated[Kind, "What to make."],
    id: Annotated[str, "Its id, such as lava-pit."],
    *,
    template: Annotated[str | None, "Which template. A wrong name lists them."] = None,
    out: Annotated[Path | None, "The file to write, or a folder. By default ID.json."] = None,
) -> Result:
    """Copy a template to a new file, under the new id."""
    if not re.fullmatch(DOCUMENT_ID_PATTERN, id):
        hint = f'Use an id such as "{slug(id)}".'
        raise Refusal(Finding(rule="bad-id", found=quoted(id), allowed=DOCUMENT_ID_IN_WORDS, hint=hint))
    path = ctx.fenced(choose_out_file(out, f"{id}.json"))
    workspace = open_workspace(ctx, path)
    data, name, available = draft_from_template(workspace, kind, id, template)
    write_new(path, data)
    return Result(
        data={"item": f"{kind}/{id}", "file": str(path), "template": name, "templates": available},
        outputs=[str(path)],
        text=f"Wrote {path}, from the template {name}.",
    )


def draft_from_template(workspace: Workspace, kind: Kind, document_id: str, template: str | None) -> Draft:
    """Return a new document's text. Raise a Refusal if the template is unknown, or does not build."""
    available = find_templates(kind, workspace.settings.profile)
    name = template or KINDS[kind].default_template
    if name not in available:
        found = f"No {kind} template is called {quoted(name)}"
        hint = choose(name, available)
        raise Refusal(Finding(rule="unknown-template", found=found, allowed=listed(available), hint=hint))
    template_file = available[name]
    text = template_file.read_bytes()
    own_tables = _example_tables(workspace.profile)
    is_builtin_default = not template and template_file.is_relative_to(BUILTIN_FOLDER)
    if KINDS[kind].has_tables and own_tables and is_builtin_default:
        name = "examples"
        text = json.dumps({"format": 1, "kind": kind, "blocks": own_tables}).encode()
    data = _fill_in_template(text, document_id, workspace.profile)
    # A template that does not build under this profile is refused before anything is written.
    workspace.build(template_file, data)
    return Draft(data, name, list(available))


def _example_tables(profile: Profile) -> list[dict[str, Any]]:
    """Return the example of each table that the game declares itself, unless it needs assets, pins or other blocks."""
    tables = []
    for declared in profile.source.get("blocks", ()):
        spec = profile.blocks[declared["type"]]
        if is_table(spec) and not spec.example_with:
            tables.append(example_block(spec, usual_table_id(spec)))
    return tables


def _fill_in_template(template: bytes, document_id: str, profile: Profile) -> bytes:
    """Return the template's text, formatted, with this id and a title made from it."""
    title = re.sub(r"[-_.]+", " ", document_id).strip().title()
    editor = Editor(read_json(template))
    editor.put(editor.root, ["id"], Tree.holding(document_id))
    editor.put(editor.root, ["title"], Tree.holding(title))
    return format_document(read_json(editor.to_bytes()), profile).encode()
