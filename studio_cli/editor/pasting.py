"""Works out the commands that add copies of blocks to a document: with fresh ids, and with what they refer to.

The page gives a clipping, which has:

- `blocks`: the blocks and nodes to copy, as they are written;
- `wires`: the wires among them;
- `others`: more blocks of their document. One is added too if a copy names it and this document lacks it;
- `file`, `assets` and `deps`: their document's file, and its keys of those names.
"""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.edit_tree import Member, Tree
from packs.documents.edit.rename import rename_block
from packs.documents.edit.typed_walk import walk_block
from packs.engine.profile import Profile
from studio_cli.editor.calls import Call

Json = dict[str, Any]

# This leaves room for a number, within the 64 characters of an id.
_MAX_STEM = 58


def paste_commands(call: Call) -> Json:
    """Return the `commands` that paste a clipping into the document `file`, and the `ids` of the copies."""
    profile = call.document().content.profile
    entry = call.entry()
    assert entry.last_good is not None
    target = entry.last_good.written
    clipping = Call(call.session, call.page, call.get("clipping", dict))
    blocks = _read_blocks(clipping.get("blocks", list))
    present = {block["id"] for block in (*target["blocks"], *target.get("logic", {}).get("nodes", ()))}
    lacking = [
        other for other in _read_blocks(clipping.get("others", list, [])) if other["id"] not in present
    ]
    needed = _find_named(blocks, lacking, profile)

    new_ids = _choose_ids(blocks, present, [block["id"] for block in needed])
    trees = [_with_new_ids(block, new_ids, profile) for block in (*needed, *blocks)]
    commands = list(_add_assets_and_pins(trees, clipping, entry.name, target, profile))
    commands += [{"op": "add", "block": tree.value} for tree in trees]
    commands += _add_wires(clipping.get("wires", list, []), new_ids)
    return {"commands": commands, "ids": list(new_ids.values())}


def _read_blocks(given: Sequence[Any]) -> list[Json]:
    """Return the blocks of a clipping, which may be any text that was on the clipboard."""
    for block in given:
        if not (isinstance(block, dict) and isinstance(block.get("id"), str) and block["id"]):
            raise _bad_clipping("a block with no id")
    return list(given)


def _find_named(blocks: Sequence[Json], candidates: Sequence[Json], profile: Profile) -> list[Json]:
    """Return the candidates that the blocks name, directly or through other candidates."""
    named: list[Json] = []
    unread = list(blocks)
    while unread:
        block = unread.pop()
        for candidate in candidates:
            # A block names an id if giving that id another name changes the block.
            renamed = _with_new_ids(block, {candidate["id"]: "_"}, profile)
            if candidate not in named and renamed.value != block:
                named.append(candidate)
                unread.append(candidate)
    return named


def _choose_ids(blocks: Sequence[Json], present: set[str], added: Sequence[str]) -> dict[str, str]:
    """Return the id of each block's copy: its own if the document does not have that."""
    taken = {*present, *added, *(block["id"] for block in blocks)}
    new_ids = {}
    for block in blocks:
        new_id = block["id"]
        if new_id in present:
            new_id = _free_name(new_id, taken)
        taken.add(new_id)
        new_ids[block["id"]] = new_id
    return new_ids


def _free_name(like: str, taken: set[str]) -> str:
    """Return the first of `door-2`, `door-3` and so on that is not taken."""
    stem = re.sub(r"-[0-9]+$", "", like)[:_MAX_STEM]
    number = 2
    while f"{stem}-{number}" in taken:
        number += 1
    return f"{stem}-{number}"


def _with_new_ids(block: Json, new_ids: Mapping[str, str], profile: Profile) -> Tree:
    """Return a block with these ids replaced: its own, and those in its references and formulas."""
    text = json.dumps(block, ensure_ascii=False)
    root = Tree.holding({"blocks": [block]})
    for old_id, new_id in new_ids.items():
        if old_id != new_id and old_id in text:
            rename_block(root, old_id, new_id, profile)
    return root.items("blocks")[0].value


def _add_wires(wires: Sequence[Any], new_ids: Mapping[str, str]) -> Iterator[Json]:
    """Yield a command for each wire that has a copy at both ends."""
    for wire in wires:
        match wire:
            case [str(source), str(target)]:
                source_id, _, output = source.partition(".")
                target_id, _, input_ = target.partition(".")
            case _:
                raise _bad_clipping("a wire that is not two ports")
        if source_id in new_ids and target_id in new_ids:
            yield {
                "op": "wire",
                "from": f"{new_ids[source_id]}.{output}",
                "to": f"{new_ids[target_id]}.{input_}",
            }


def _add_assets_and_pins(
    blocks: Sequence[Tree], clipping: Call, file: str, target: Json, profile: Profile
) -> Iterator[Json]:
    """Yield the commands that list the blocks' assets and pins. An asset whose name is in use gets another."""
    assets = dict(target.get("assets", {}))
    their_assets = clipping.get("assets", dict, {})
    their_pins = clipping.get("deps", dict, {})
    for member, param_type in _named_values(blocks, profile):
        name = member.value.value
        if param_type == "reference" and name in their_pins and name not in target.get("deps", {}):
            yield {"op": "set", "key": f"deps.{name}", "value": their_pins[name]}
        if param_type != "asset" or name not in their_assets:
            continue
        paths = _rebased(their_assets[name], clipping.get("file", str, file), file)
        same_files = [known for known in (name, *assets) if _rebased(assets.get(known), file, file) == paths]
        if same_files:
            name = same_files[0]
        else:
            if name in assets:
                name = _free_name(name, set(assets))
            assets[name] = paths
            yield {"op": "set", "key": f"assets.{name}", "value": paths}
        member.value = Tree.holding(name)


def _named_values(blocks: Sequence[Tree], profile: Profile) -> Iterator[tuple[Member, str]]:
    """Yield each value of the blocks that is text, with the type of its parameter."""
    for block in blocks:
        for member, param, _ in walk_block(block, profile):
            if param and isinstance(member.value.value, str):
                yield member, param.type


def _rebased(paths: Any, from_file: str, to_file: str) -> Any:
    """Return an asset's path, or its paths by platform, as another document would write them."""
    if isinstance(paths, dict):
        return {key: _rebased(path, from_file, to_file) for key, path in paths.items()}
    if not isinstance(paths, str):
        return paths
    in_folder = posixpath.join(posixpath.dirname(from_file), paths.replace("\\", "/"))
    return posixpath.relpath(in_folder, posixpath.dirname(to_file) or ".")


def _bad_clipping(what: str) -> Refusal:
    return Refusal(Finding(rule="usage", found=f"The clipboard holds {what}", hint="Copy the blocks again."))
