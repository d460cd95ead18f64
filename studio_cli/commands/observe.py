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
from packs.base.plain_text import join_lines
from studio_cli.batch.run import drop_rule_in_folders, run_on_files
from studio_cli.editing.edits import data_for_paths, make_json_safe, require_editable
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import item_of
from studio_cli.folder.workspace import Docs, InputFile
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    docs: Docs,
    *,
    block: Annotated[list[str] | None, "Show only this block or node. May be repeated."] = None,
) -> Result:
    """Return each document's blocks, logic, mistakes and hash."""
    observe = partial(_observe_file, block)
    observations, errors = run_on_files(ctx, docs, "Observing", observe, use_workers=False)
    if observations and block:
        # In a folder, --block finds the documents that have the block. The others are not errors.
        errors = drop_rule_in_folders("unknown-reference", errors, docs)
    data = make_json_safe(data_for_paths(docs, observations))
    return Result(data=data, errors=errors, text="\n\n".join(map(_describe_observation, observations)))


def _observe_file(block_ids: list[str] | None, file: InputFile) -> dict[str, Any] | None:
    """Return one document as data, and keep this version for a later merge. Return None if it is not a document."""
    contents = file.read()
    if contents is None:
        return None
    data, source = contents
    require_editable(file.path, source)
    history = History(file.path)
    # In a folder that cannot be written to, only merging is lost.
    with suppress(OSError), history.locked():
        history.store_version(data)
    try:
        file.workspace.build(file.path, data, source)
        mistakes = []
    except Refusal as refusal:
        mistakes = [finding.to_json() for finding in refusal.findings]

    blocks = _read_objects_with_lines(source, "/blocks")
    nodes = _read_objects_with_lines(source, "/logic/nodes")
    if block_ids:
        _require_ids_exist(block_ids, blocks + nodes, file.path)
        blocks = [block for block in blocks if block.get("id") in block_ids]
        nodes = [node for node in nodes if node.get("id") in block_ids]
    document = source.root.value
    wires = source.find("/logic/wires")
    return {
        "file": str(file.path),
        "hash": source_hash(data),
        "item": item_of(document),
        "title": document.get("title"),
        "blocks": blocks,
        "nodes": nodes,
        "wires": wires.value if wires else [],
        "assets": document.get("assets", {}),
        "deps": document.get("deps", {}),
        "tests": document.get("tests", []),
        "valid": not mistakes,
        "mistakes": mistakes,
        "undoable": history.count_undoable(data),
    }


def _read_objects_with_lines(source: Source, json_pointer: str) -> list[dict[str, Any]]:
    """Return the objects in the list at this pointer, each with the `line` that it starts on."""
    container = source.find(json_pointer)
    if not container:
        return []
    lines = Lines(source.text)
    objects = []
    for member in container.members():
        if isinstance(member.value, dict):
            line, _column = lines.position(member.start)
            objects.append({**member.value, "line": line})
    return objects


def _require_ids_exist(wanted_ids: list[str], blocks: list[dict[str, Any]], path: Path) -> None:
    """Raise a Refusal for the first wanted id that none of the blocks has."""
    known_ids = [str(block.get("id")) for block in blocks]
    for wanted_id in wanted_ids:
        if wanted_id not in known_ids:
            found = f"No block or node is called {quoted(wanted_id)}"
            hint = choose(wanted_id, known_ids)
            raise Refusal(Finding(rule="unknown-reference", file=str(path), found=found, hint=hint))


def _describe_observation(observation: dict[str, Any]) -> str:
    """Return an observed document for people: a line for each block, node and wire."""
    if observation["valid"]:
        state = "valid"
    else:
        state = f"{len(observation['mistakes'])} to mend: see `studio validate`"
    lines = [f"{observation['item']} ({state})", f"hash {observation['hash']}"]
    for block in observation["blocks"] + observation["nodes"]:
        params = json.dumps(block.get("p", {}), ensure_ascii=False)
        lines.append(f"{block['line']:>5}  {block.get('id')}  {block.get('type')}  {params}")
    if isinstance(observation["wires"], list):
        for wire in observation["wires"]:
            lines.append(f"       {json.dumps(wire, ensure_ascii=False)}")
    return join_lines(lines)
