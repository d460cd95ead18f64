"""Lays out JSON in the project's one style.

A list or object goes on one line if it fits and holds no comment. Otherwise it gets one member a line.
"""

import json
import re
from collections.abc import Collection

from packs.base.jsonc.edit_tree import COMMENT, Member, Tree

WIDTH = 130
INDENT = "  "
# The keys whose object may open on its parent's first line, if it is the parent's last member.
_INLINE_OPENING_KEYS = ("p", "gore", "value")
# A list of lists is wrapped like text if each of them is shorter than this.
_SHORT_ITEM_LENGTH = 30
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r")
# A row of a tile layer, such as "12 13h . 4".
_TILE_ROW = re.compile(r" *(?:(?:\.|[0-9]+[dhv]*)(?: +|$))*")
_TWO_CELLS_WITH_A_TILE = re.compile(r"[0-9dhv] +[0-9.]|\. +[0-9]")
_LEADING_STRING = re.compile(r'^"(?:[^"\\]|\\.)*+"')


def lay_out(tree: Tree, indent: str = "", column: int = 0, expanded: Collection[Tree] = ()) -> str:
    """Return a JSON value as text, with its comments.

    `column` is how much of the first line is used already. The lists and objects in `expanded` get one
    member a line even if they would fit on one.
    """
    if not (tree.is_object or tree.is_list):
        return str(tree)
    is_expanded = tree in expanded
    line = None
    if not (is_expanded and tree.members):
        line = _on_one_line(tree)
    if line is not None and (column + len(line) < WIDTH or not tree.members):
        return line

    opener, closer = tree.brackets
    if not is_expanded:
        first_line = _text_before_last_object(tree)
        if first_line and column + len(first_line) < WIDTH:
            last_object = lay_out(tree.members[-1].value, indent, column=WIDTH)
            return first_line + last_object + closer

    inner_indent = indent + INDENT
    lines = []
    if line is not None:
        lines = _wrap_short_lists(tree, inner_indent)
    if not lines:
        for member in tree.members:
            lines += _lay_out_member(tree, member, inner_indent, expanded)
    for comment in comments_in(tree.tail):
        lines.append(inner_indent + comment)
    return "\n".join([opener, *lines, indent + closer])


def comments_in(space: str) -> list[str]:
    """Return the comments in the text between two tokens, with line feeds as their line endings."""
    if "/" not in space:
        return []
    return [re.sub(r"\r\n?", "\n", comment).rstrip() for comment in COMMENT.findall(space)]


def count_comments(tree: Tree) -> int:
    """Return how many comments there are inside a value, at any depth."""
    if "/" not in str(tree):
        return 0
    count = 0
    for member in tree.members:
        around = comments_in(member.lead) + comments_in(member.gap) + comments_in(member.trail)
        count += len(around) + len(_comments_after_key(member)) + count_comments(member.value)
    return count + len(comments_in(tree.tail))


def _on_one_line(tree: Tree) -> str | None:
    """Return a value as one line of any length, or None if it holds a comment or a picture in rows of text."""
    if not (tree.is_object or tree.is_list):
        return str(tree)
    members = _members_on_one_line(tree.members)
    if members is None or _has_comments(tree) or _is_text_picture(tree):
        return None
    opener, closer = tree.brackets
    return opener + ", ".join(members) + closer


def _members_on_one_line(members: list[Member]) -> list[str] | None:
    """Return each member with its key as one line, or None if one of them needs several lines."""
    texts = []
    for member in members:
        value = _on_one_line(member.value)
        if value is None:
            return None
        texts.append(key_prefix(member.key) + value)
    return texts


def _lay_out_member(parent: Tree, member: Member, indent: str, expanded: Collection[Tree]) -> list[str]:
    """Return the lines of one member: the comments above it, and then the member with those beside it."""
    above = comments_in(member.lead) + _comments_after_key(member)
    beside = []
    trailing = comments_in(member.gap) + comments_in(member.trail)
    # Nothing can follow a // comment on its line, so one that is not the last moves above the member.
    for comment in trailing[:-1]:
        if comment.startswith("//"):
            above.append(comment)
        else:
            beside.append(comment)
    beside += trailing[-1:]

    lines = []
    # An author's blank lines group blocks, so they are kept.
    may_start_group = parent.is_list and parent in expanded and member is not parent.members[0]
    if may_start_group and _BLANK_LINE.search(COMMENT.sub("#", member.lead)):
        lines.append("")
    for comment in above:
        lines.append(indent + comment)
    text = indent + key_prefix(member.key)
    text += lay_out(member.value, indent, len(text), expanded)
    if member is not parent.members[-1]:
        text += ","
    lines.append(" ".join([text, *beside]))
    return lines


def _text_before_last_object(tree: Tree) -> str | None:
    """Return the start of a line such as `{"id": "floor", "type": "map.solid", "p": `.

    A block keeps its id and type on the line where its `p` opens. Return None for a value of another shape.
    """
    if not tree.members or _has_comments(tree):
        return None
    last = tree.members[-1]
    if last.key not in _INLINE_OPENING_KEYS or not (last.value.is_object and last.value.members):
        return None
    earlier_members = _members_on_one_line(tree.members[:-1])
    if earlier_members is None:
        return None
    return "{" + ", ".join([*earlier_members, key_prefix(last.key)])


def _wrap_short_lists(tree: Tree, indent: str) -> list[str]:
    """Return a list of short lists, such as points, with as many on a line as fit. Else return no lines."""
    if not tree.is_list or not all(member.value.is_list for member in tree.members):
        return []
    items = _members_on_one_line(tree.members)
    if not items or max(map(len, items)) >= _SHORT_ITEM_LENGTH:
        return []
    lines = [indent + items[0]]
    for item in items[1:]:
        longer_line = f"{lines[-1]}, {item}"
        if len(longer_line) < WIDTH:
            lines[-1] = longer_line
        else:
            lines[-1] += ","
            lines.append(indent + item)
    return lines


def key_prefix(key: str | None) -> str:
    """Return `"key": `, to go before a value. An item of a list has the key None, and gets nothing."""
    if key is None:
        return ""
    return json.dumps(key, ensure_ascii=False) + ": "


def _comments_after_key(member: Member) -> list[str]:
    """Return the comments between a member's key and its value."""
    if "/" not in member.head:
        return []
    return comments_in(_LEADING_STRING.sub("", member.head))


def _has_comments(tree: Tree) -> bool:
    """Return whether there is a comment between a value's own members. Those deeper inside do not count."""
    for member in tree.members:
        if "/" in member.lead + member.gap + member.trail or _comments_after_key(member):
            return True
    return "/" in tree.tail


def _is_text_picture(tree: Tree) -> bool:
    """Return whether a value is the rows of a tile layer, or equally long strings that draw with # and dots."""
    if not tree.is_list or len(tree.members) < 2:
        return False
    rows = []
    for member in tree.members:
        item = member.value
        if item.is_list or item.is_object or not isinstance(item.value, str):
            return False
        rows.append(item.value)
    if all(map(_TILE_ROW.fullmatch, rows)) and any(map(_TWO_CELLS_WITH_A_TILE.search, rows)):
        return True
    if len(set(map(len, rows))) != 1:
        return False
    return any("##" in row or ".." in row for row in rows)
