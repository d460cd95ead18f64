"""Makes small changes to a document's text, each in the style of what is around it."""

import re
from collections.abc import Sequence

from packs.base.findings import Refusal
from packs.base.jsonc.edit_tree import COMMENT, Member, Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import DOCUMENT_KEYS, LOGIC_KEYS
from packs.documents.edit.pretty_print import INDENT, key_prefix, lay_out

# Its group is the indentation of the last line.
_LAST_LINE = re.compile(r"(?:\r\n|\r|\n)([ \t]*)[^\r\n]*\Z")
_STARTS_WITH_LINE_BREAK = re.compile(r"[ \t]*[\r\n]")
# A starting column so far to the left that any value fits on the line.
_NEVER_WRAP = -(2**31)


class Editor:
    """Edits one document. Whatever it does not change is written back exactly as it was."""

    def __init__(self, source: Source) -> None:
        """Raise Refusal if the source is not valid JSON."""
        if source.findings:
            raise Refusal(*source.findings)
        self._source = source
        self.root = Tree.of(source)
        first_newline = re.search(r"\r\n|\r|\n", source.text)
        self._newline = first_newline[0] if first_newline else "\n"

    def to_bytes(self) -> bytes:
        """Return the edited document, in the encoding that the file came in."""
        source = self._source
        before = source.text[: source.root.start]
        after = source.text[source.root.end :]
        return source.encoding.encode(f"{before}{self.root}{after}")

    def put(self, tree: Tree, steps: Sequence[str], value: Tree) -> None:
        """Set the value at these keys, and make any objects that are missing on the way.

        The caller must have checked that this is possible.
        """
        first_step, *later_steps = steps
        member = tree.member(first_step)
        gap = insertion_index(tree, first_step)
        if member is None:
            for step in reversed(later_steps):
                value = Tree.parse("{" + key_prefix(step) + str(value) + "}")
            key = first_step if tree.is_object else None
            if gap is None:
                gap = self._index_for_new_key(tree, first_step)
            self.insert(tree, gap, value, key)
        elif later_steps:
            self.put(member.value, later_steps, value)
        else:
            member.value = self._lay_out_value(value, _indent_after(member.lead), member.head)

    def insert(self, tree: Tree, index: int, value: Tree, key: str | None = None) -> None:
        """Insert an item into a list, or a key and its value into an object, laid out like its neighbours."""
        members = tree.members
        indent = _member_indent(tree)
        if indent is not None:
            lead = self._newline + indent
        elif index == 0:
            lead = ""
            if members and not members[0].lead:
                members[0].lead = " "
        elif members[index - 1].trail:
            # A // comment after the member before would swallow what is put on the same line.
            lead = self._newline + INDENT
        else:
            lead = " "

        if not members:
            comma = ""
        elif index == len(members):
            # The new last member has a trailing comma only if the old one had.
            comma = members[-1].comma
            members[-1].comma = ","
        else:
            comma = ","
        head = key_prefix(key)
        members.insert(index, Member(lead, key, head, self._lay_out_value(value, indent, head), comma=comma))

    def remove(self, tree: Tree, member: Member) -> None:
        """Remove a member, with the comment at the end of its line.

        The comments above it stay, because they may be the heading of a group.
        """
        members = tree.members
        index = members.index(member)
        del members[index]
        was_last = index == len(members)
        kept_comments = _up_to_last_comment(member.lead)
        space_after = tree.tail if was_last else members[index].lead

        follows_comment = kept_comments or (index > 0 and members[index - 1].trail)
        if follows_comment and not _STARTS_WITH_LINE_BREAK.match(space_after):
            # A // comment would swallow whatever came next on its line.
            indent = _indent_after(member.lead) or ""
            space_after = self._newline + indent + space_after.lstrip(" \t")
        elif index == 0 and members and not space_after.strip(" "):
            # The new first member starts where the removed one did.
            space_after = member.lead

        if was_last:
            tree.tail = kept_comments + space_after
            if members:
                members[-1].comma = member.comma
        else:
            members[index].lead = kept_comments + space_after

    def move(self, tree: Tree, member: Member, index: int) -> None:
        """Move an item of a list to another index, with the comments inside it and at the end of its line."""
        if tree.members.index(member) == index:
            return
        self.remove(tree, member)
        self.insert(tree, index, Tree.holding(None))
        moved = tree.members[index]
        moved.value = member.value
        moved.gap = member.gap
        moved.trail = member.trail
        if not moved.trail:
            return
        # A // comment would swallow whatever came next on its line.
        if moved is tree.members[-1]:
            tree.tail = self._on_a_new_line(tree.tail)
        else:
            following = tree.members[index + 1]
            following.lead = self._on_a_new_line(following.lead)

    def _on_a_new_line(self, space: str) -> str:
        """Return this space with a line break at its start, unless it has one there."""
        if _STARTS_WITH_LINE_BREAK.match(space):
            return space
        return self._newline + INDENT + space.lstrip(" \t")

    def find_or_add_list(self, *steps: str) -> Tree | None:
        """Return the document's list at these keys, and add it if it is missing.

        Return None if something other than a list is there.
        """
        tree = self.root
        for step in steps:
            if not tree.is_object:
                return None
            if tree.member(step) is None:
                brackets = "[]" if step == steps[-1] else "{}"
                self._add_empty(tree, step, brackets)
            tree = tree.get(step) or tree
        if not tree.is_list:
            return None
        return tree

    def _add_empty(self, tree: Tree, key: str, brackets: str) -> None:
        """Add an empty list or object. It will take one member a line if its parent does."""
        index = self._index_for_new_key(tree, key)
        self.insert(tree, index, Tree.parse(brackets), key)
        member = tree.members[index]
        indent = _indent_after(member.lead)
        if indent is not None:
            member.value = Tree.parse(brackets[0] + self._newline + indent + brackets[1])

    def _index_for_new_key(self, tree: Tree, key: str) -> int:
        """Return where a new key goes: in `fmt`'s order for the document and its logic, and otherwise last."""
        order = DOCUMENT_KEYS if tree is self.root else LOGIC_KEYS
        if key in order:
            later_keys = order[order.index(key) :]
            for index, member in enumerate(tree.members):
                if member.key in later_keys:
                    return index
        return len(tree.members)

    def _lay_out_value(self, value: Tree, indent: str | None, head: str) -> Tree:
        """Return a new value laid out for its place, with the file's line endings. `head` is its key's text."""
        if indent is None:
            # In the middle of a line there is no indentation to continue from.
            text = lay_out(value, column=_NEVER_WRAP)
        else:
            text = lay_out(value, indent, len(indent + head))
        return Tree.parse(text.replace("\n", self._newline))


def insertion_index(tree: Tree, step: str) -> int | None:
    """Return N for the step "+N", which stands for a new item at index N, or None if the list has no such place."""
    if tree.is_list and re.fullmatch(r"\+[0-9]{1,9}", step) and int(step) <= len(tree.members):
        return int(step)
    return None


def _indent_after(space: str) -> str | None:
    """Return the indentation of whatever follows this space, or None if that does not begin a line."""
    match = _LAST_LINE.search(space)
    if match is None:
        return None
    return match[1]


def _member_indent(tree: Tree) -> str | None:
    """Return the indentation of a list's or object's members, or None if they do not start lines."""
    for member in tree.members:
        indent = _indent_after(member.lead)
        if indent is not None:
            return indent
    closer_indent = _indent_after(tree.tail)
    if tree.members or closer_indent is None:
        return None
    return closer_indent + INDENT


def _up_to_last_comment(space: str) -> str:
    """Return this space as far as the end of its last comment. With no comment, return nothing."""
    comments = list(COMMENT.finditer(space))
    if not comments:
        return ""
    return space[: comments[-1].end()]
