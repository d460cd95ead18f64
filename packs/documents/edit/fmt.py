"""A document in its canonical form: keys in the order of their declaration, values and comments as written."""

from collections.abc import Iterable

from packs.base.findings import Refusal
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import KEYS
from packs.documents.edit.pretty_print import comments_in, lay_out
from packs.documents.edit.typed_walk import block_members, trace_block
from packs.engine.profile import Profile


def format_document(source: Source, profile: Profile) -> str:
    """Any sound JSON can be formatted, whatever mistakes the document has."""
    if source.findings:
        raise Refusal(*source.findings)
    root = Tree.of(source)
    _order(root, KEYS)
    _order(root.get("logic"), ("nodes", "wires"))
    for listing in (root.get("deps"), root.get("assets")):
        _order(listing, sorted(listing.value) if listing and listing.is_object else ())
    for block in block_members(root):
        _order(block.value, ("id", "type", "gore", "p"))
        for traced in list(trace_block(block.value, profile)):
            _order(traced.member.value, traced.keys)
    for test in root.items("tests"):
        _order(test.value, ("name", "commands", "expect"))
        for expectation in test.value.items("expect"):
            _order(expectation.value, ("at", "get"))
    steps = (("deps",), ("blocks",), ("logic",), ("logic", "nodes"), ("logic", "wires"), ("tests",))
    spread = {root, *filter(None, (root.get(*each) for each in steps))}
    before, after = source.text[: source.root.start], source.text[source.root.end :]
    return "\n".join([*comments_in(before), lay_out(root, spread=spread), *comments_in(after), ""])


def _order(tree: Tree | None, keys: Iterable[str]) -> None:
    """Unknown keys go last, in the order that they had."""
    if tree and tree.is_object:
        rank: dict[str | None, int] = {key: index for index, key in enumerate(keys)}
        tree.members.sort(key=lambda member: rank.get(member.key, len(rank)))
