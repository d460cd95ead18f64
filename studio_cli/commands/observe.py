"""Show a document as data, with the hash that a transaction for `studio apply` is based on.

A document with mistakes can be observed and edited: they are listed under `mistakes`. For several
documents, or a folder, `documents` lists the same for each.
"""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, quoted
from packs.base.jsonc.source import Lines, Source
from studio_cli.batch.run import each_document
from studio_cli.editing.edits import one_or_all, printable, require_editable
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import item_of
from studio_cli.folder.workspace import Docs, Named
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    docs: Docs,
    *,
    block: Annotated[list[str] | None, "Show only this block or node. May be repeated."] = None,
) -> Result:
    observed, errors = each_document(ctx, docs, "Observing", partial(_observe, block), here=True)
    if observed and block:
        # In a folder, --block finds the documents that have it.
        errors = [
            each for each in errors if each.rule != "unknown-reference" or Path(each.file or "") in docs
        ]
    text = "\n\n".join(map(_text, observed))
    return Result(data=printable(one_or_all(docs, observed)), errors=errors, text=text)


def _observe(block: list[str] | None, file: Named) -> dict[str, Any] | None:
    read = file.read()
    if read is None:
        return None
    (data, source), doc = read, file.path
    require_editable(doc, source)
    history = History(doc)
    # In a folder that cannot be written to, only merging is lost.
    with suppress(OSError), history.locked():
        history.remember(data)
    try:
        file.workspace.build(doc, data, source)
        mistakes = []
    except Refusal as refusal:
        mistakes = [finding.to_json() for finding in refusal.findings]
    blocks, nodes = _listed(source, "/blocks"), _listed(source, "/logic/nodes")
    ids = [str(each.get("id")) for each in blocks + nodes]
    if unknown := [id for id in block or () if id not in ids]:
        found = f"No block or node is called {quoted(unknown[0])}"
        raise Refusal(
            Finding(rule="unknown-reference", file=str(doc), found=found, hint=choose(unknown[0], ids))
        )
    document, wires = source.root.value, source.find("/logic/wires")
    return {
        "file": str(doc),
        "hash": source_hash(data),
        "item": item_of(document),
        "title": document.get("title"),
        "blocks": [each for each in blocks if not block or each.get("id") in block],
        "nodes": [each for each in nodes if not block or each.get("id") in block],
        "wires": wires.value if wires else [],
        **{key: document.get(key, empty) for key, empty in (("assets", {}), ("deps", {}), ("tests", []))},
        "valid": not mistakes,
        "mistakes": mistakes,
        "undoable": history.undoable(data),
    }


def _listed(source: Source, path: str) -> list[dict[str, Any]]:
    listing, lines = source.find(path), Lines(source.text)
    members = listing.members() if listing else []
    return [
        {**each.value, "line": lines.position(each.start)[0]}
        for each in members
        if isinstance(each.value, dict)
    ]


def _text(observed: dict[str, Any]) -> str:
    state = "valid" if observed["valid"] else f"{len(observed['mistakes'])} to mend: see `studio validate`"
    lines = [f"{observed['item']} ({state})", f"hash {observed['hash']}"]
    for each in observed["blocks"] + observed["nodes"]:
        p = json.dumps(each.get("p", {}), ensure_ascii=False)
        lines.append(f"{each['line']:>5}  {each.get('id')}  {each.get('type')}  {p}")
    wires = observed["wires"] if isinstance(observed["wires"], list) else []
    return "\n".join(lines + [f"       {json.dumps(wire, ensure_ascii=False)}" for wire in wires])
