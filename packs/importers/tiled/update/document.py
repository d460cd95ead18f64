"""Gives the merge its view of a document's text: blocks by id, their comments, and what refers to them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from packs.base.jsonc.edit_tree import Member, Tree
from packs.base.jsonc.source import Source
from packs.documents.edit.pretty_print import count_comments
from packs.documents.edit.rename import rename_block
from packs.documents.edit.text_edits import Editor
from packs.documents.edit.typed_walk import blocks_and_nodes
from packs.engine.profile import Profile
from packs.importers.tiled.update.record import RECORD_KEYS, TYPE

_NAME = re.compile(r"[A-Za-z0-9_-]+")
_PLACEHOLDER_ID = "the_block_that_is_looked_for"


class EditedDocument:
    """A document that is being merged into. What is not changed stays as it is, byte for byte."""

    def __init__(self, source: Source, profile: Profile) -> None:
        self._profile = profile
        self._editor = Editor(source)
        self._root = self._editor.root
        blocks = self._root.get("blocks")
        assert blocks is not None
        self._list = blocks
        self._members = {member.value.value["id"]: member for member in blocks.members}

    def to_bytes(self) -> bytes:
        return self._editor.to_bytes()

    @property
    def blocks(self) -> dict[str, dict[str, Any]]:
        """Return the blocks by id, in order."""
        return {member.value.value["id"]: member.value.value for member in self._list.members}

    @property
    def ids(self) -> list[str]:
        """Return the id of every block and node."""
        return [member.value.value["id"] for member in blocks_and_nodes(self._root)]

    @property
    def assets(self) -> dict[str, Any]:
        assets = self._root.get("assets")
        return dict(assets.value) if assets else {}

    def has_comment(self, block_id: str, name: str | None = None) -> bool:
        """Return whether a comment would be lost with a block, or with one of its values."""
        member: Member | None = self._members[block_id]
        if name is not None:
            params = self._members[block_id].value.get("p")
            member = params.member(name) if params else None
        if member is None:
            return False
        return "/" in member.gap + member.trail or count_comments(member.value) > 0

    def has_comment_inside(self, block_id: str, name: str) -> bool:
        """Return whether there is a comment inside a value, such as among a list's points."""
        value = self._members[block_id].value.get("p", name)
        return value is not None and count_comments(value) > 0

    def set_value(self, block_id: str, name: str, value: Any) -> None:
        """Set a block's type or one of its parameters. A value of None removes the parameter."""
        steps = ["type"] if name == TYPE else ["p", name]
        self._put(self._members[block_id].value, steps, value)

    def set_asset(self, name: str, file: str | None) -> None:
        self._put(self._root, ["assets", name], file)

    def set_record(self, record: dict[str, Any]) -> None:
        """Write the record of this import, unless the document has just that one."""
        old = self._root.get(*RECORD_KEYS)
        if old is None or old.value != json.loads(json.dumps(record)):
            self._put(self._root, RECORD_KEYS, record)

    def add_block(self, block: dict[str, Any], after: str | None) -> None:
        """Add a block after the one with this id, or first."""
        index = 0
        if after is not None:
            index = self._list.members.index(self._members[after]) + 1
        self._editor.insert(self._list, index, Tree.holding(block))
        self._members[block["id"]] = self._list.members[index]

    def remove_block(self, block_id: str) -> None:
        self._editor.remove(self._list, self._members.pop(block_id))

    def reorder(self, block_ids: Sequence[str]) -> None:
        """Put these blocks in this order, in the places that they have between them. Comments move with them."""
        members = self._list.members
        places = sorted(members.index(self._members[block_id]) for block_id in block_ids)
        commas = [members[place].comma for place in places]
        for place, comma, block_id in zip(places, commas, block_ids, strict=True):
            members[place] = self._members[block_id]
            members[place].comma = comma

    def find_used(self, block_ids: Sequence[str]) -> set[str]:
        """Return those of the blocks that another block, a wire or a test names."""
        document = dict(self._root.value)
        document.pop(RECORD_KEYS[0], None)
        mentions = _count_names(document)
        used = set()
        for block_id in block_ids:
            if mentions[block_id] > 1:
                # The word may be something else, such as the kind "lava". Renaming knows every place of an id.
                copy = Tree.holding(document)
                rename_block(copy, block_id, _PLACEHOLDER_ID, self._profile)
                if str(copy).count(_PLACEHOLDER_ID) > 1:
                    used.add(block_id)
        return used

    def is_asset_used(self, name: str) -> bool:
        """Return whether any parameter has this asset's name as its value."""
        return any(name in _list_texts(block.get("p", {})) for block in self.blocks.values())

    def _put(self, tree: Tree, steps: Sequence[str], value: Any) -> None:
        if value is not None:
            self._editor.put(tree, steps, Tree.holding(value))
            return
        parent = tree.get(*steps[:-1])
        member = parent.member(steps[-1]) if parent else None
        if parent and member:
            self._editor.remove(parent, member)


def _list_texts(value: Any) -> Iterator[str]:
    """Yield every text in a JSON value, but not its keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _list_texts(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _list_texts(item)


def _count_names(document: Any) -> Counter[str]:
    """Count each word in the document's texts that could be an id."""
    counts: Counter[str] = Counter()
    for text in _list_texts(document):
        counts.update(_NAME.findall(text))
    return counts
