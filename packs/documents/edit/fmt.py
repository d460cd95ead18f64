"""Formats a document: keys go in the order of their declaration, and values and comments stay as written."""

from collections.abc import Iterable

from packs.base.findings import Refusal
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import DOCUMENT_KEYS, LOGIC_KEYS
from packs.documents.edit.pretty_print import comments_in, lay_out
from packs.documents.edit.typed_walk import blocks_and_nodes, walk_block
from packs.engine.profile import Profile

# The lists and objects that get one member a line, however short they are.
_EXPANDED_PATHS = (("deps",), ("blocks",), ("logic",), ("logic", "nodes"), ("logic", "wires"), ("tests",))


def format_document(source: Source, profile: Profile) -> str:
    """Return a document's text in its canonical form.

    Any valid JSON can be formatted, whatever mistakes the document has. Raise Refusal for invalid JSON.
    """
    if source.findings:
        raise Refusal(*source.findings)
    root = Tree.of(source)
    _sort_all_keys(root, profile)
    expanded = {root}
    for steps in _EXPANDED_PATHS:
        tree = root.get(*steps)
        if tree is not None:
            expanded.add(tree)
    lines = comments_in(source.text[: source.root.start])
    lines.append(lay_out(root, expanded=expanded))
    lines += comments_in(source.text[source.root.end :])
    return "\n".join(lines) + "\n"


def _sort_all_keys(root: Tree, profile: Profile) -> None:
    """Put the keys of every object in the document in their canonical order."""
    _sort_keys(root, DOCUMENT_KEYS)
    _sort_keys(root.get("logic"), LOGIC_KEYS)
    for table in (root.get("deps"), root.get("assets")):
        if table and table.is_object:
            _sort_keys(table, sorted(table.value))
    for block in blocks_and_nodes(root):
        _sort_keys(block.value, ("id", "type", "gore", "p"))
        # Finish the walk first, because sorting changes the lists that it goes through.
        for typed in list(walk_block(block.value, profile)):
            _sort_keys(typed.member.value, typed.keys)
    for test in root.items("tests"):
        _sort_keys(test.value, ("name", "commands", "expect"))
        for expectation in test.value.items("expect"):
            _sort_keys(expectation.value, ("at", "get"))


def _sort_keys(tree: Tree | None, keys: Iterable[str]) -> None:
    """Put an object's members in the order of `keys`. Other members go last, in the order that they had."""
    if tree and tree.is_object:
        ranks: dict[str | None, int] = {key: index for index, key in enumerate(keys)}
        tree.members.sort(key=lambda member: ranks.get(member.key, len(ranks)))
