"""Start a document from a template. It passes the gate as it is."""

import json
import re
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.reader import read_sound_json
from packs.base.wording import choose, listed, quoted
from packs.documents.blocks import slug
from packs.documents.listings import DOCUMENT_ID, DOCUMENT_ID_IN_WORDS
from packs.engine.specs import Kind
from packs.engine.templates import DEFAULT_TEMPLATES, templates
from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.workspace import workspace_of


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
    path = (out or Path()) / f"{id}.json" if out is None or out.is_dir() else out
    workspace = workspace_of(ctx, path)
    known = templates(kind, workspace.settings.profile)
    name = template or DEFAULT_TEMPLATES[kind]
    if name not in known:
        found = f"No {kind} template is called {quoted(name)}"
        raise Refusal(
            Finding(rule="unknown-template", found=found, allowed=listed(known), hint=choose(name, known))
        )
    data = _named(known[name], id).encode()
    workspace.build(known[name], data, workspace.parse(known[name], data))
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        hint = "Choose another id or --out, or delete the file first."
        raise Refusal(
            Finding(rule="file-exists", file=str(path), found=f"{path} exists", hint=hint)
        ) from None
    return Result(
        data={"item": f"{kind}/{id}", "file": str(path), "template": name, "templates": list(known)},
        outputs=[str(path)],
        text=f"Wrote {path}, from the template {name}.",
    )


def _named(template: Path, id: str) -> str:
    source = read_sound_json(template.read_bytes())
    values = {"id": id, "title": re.sub(r"[-_.]+", " ", id).strip().title()}
    nodes = [(node, value) for key, value in values.items() if (node := source.root.child(key))]
    text = source.text
    for node, value in sorted(nodes, key=lambda each: -each[0].start):
        text = text[: node.start] + json.dumps(value) + text[node.end :]
    return text
