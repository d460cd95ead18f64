"""The one layout of JSON: on one line if it fits and holds no comment, and otherwise one member a line."""

import json
import re
from collections.abc import Collection

from packs.base.jsonc.edit_tree import COMMENT, Member, Tree

WIDTH = 130
INDENT = "  "


def lay_out(tree: Tree, indent: str = "", taken: int = 0, spread: Collection[Tree] = ()) -> str:
    """`taken` is how much of the first line is used already. Those in `spread` never go on one line."""
    if not (tree.is_object or tree.is_list):
        return str(tree)
    line = None if tree in spread and tree.members else one_line(tree)
    if line is not None and (taken + len(line) < WIDTH or not tree.members):
        return line
    opener, closer = tree.brackets
    if tree not in spread and (start := _hugging(tree)) and taken + len(start) < WIDTH:
        return start + lay_out(tree.members[-1].value, indent, WIDTH) + closer
    inner = indent + INDENT
    lines = _filled(tree, inner) if line and tree not in spread else None
    lines = lines or [each for member in tree.members for each in _member(tree, member, inner, spread)]
    lines += (inner + comment for comment in comments_in(tree.tail))
    return "\n".join([opener, *lines, indent + closer])


def one_line(tree: Tree) -> str | None:
    """None if it holds a comment or a picture in rows of text."""
    if not (tree.is_object or tree.is_list):
        return str(tree)
    values = [one_line(member.value) for member in tree.members]
    if None in values or _has_comments(tree) or _is_picture(tree):
        return None
    opener, closer = tree.brackets
    return (
        opener
        + ", ".join(f"{_key(m)}{value}" for m, value in zip(tree.members, values, strict=True))
        + closer
    )


def comments_in(space: str) -> list[str]:
    return [re.sub(r"\r\n?", "\n", each).rstrip() for each in COMMENT.findall(space)] if "/" in space else []


def _member(tree: Tree, member: Member, indent: str, spread: Collection[Tree]) -> list[str]:
    start = indent + _key(member)
    after = comments_in(member.gap) + comments_in(member.trail)
    # Nothing can follow a // comment on its line.
    beside = [each for each in after[:-1] if each.startswith("/*")] + after[-1:]
    above = (
        comments_in(member.lead)
        + _comments_after_key(member)
        + [each for each in after[:-1] if each[1] == "/"]
    )
    comma = "" if member is tree.members[-1] else ","
    # An author's blank lines group blocks.
    is_apart = tree.is_list and tree in spread and member is not tree.members[0]
    blank = [""] if is_apart and re.search(r"\n\s*\n|\r\s*\r", COMMENT.sub("#", member.lead)) else []
    value = lay_out(member.value, indent, len(start), spread)
    return [*blank, *(indent + each for each in above), " ".join([start + value + comma, *beside])]


def _hugging(tree: Tree) -> str | None:
    """A block keeps its id and type on the line where its `p` opens. This is that line's start."""
    if not tree.members or _has_comments(tree):
        return None
    *others, last = tree.members
    values = [one_line(member.value) for member in others]
    if (
        last.key not in ("p", "gore", "value")
        or None in values
        or not (last.value.is_object and last.value.members)
    ):
        return None
    return "{" + "".join(f"{_key(m)}{value}, " for m, value in zip(others, values, strict=True)) + _key(last)


def _filled(tree: Tree, indent: str) -> list[str] | None:
    """A long list of points fills its lines, as words do."""
    items = [one_line(member.value) or "" for member in tree.members]
    if not (
        tree.is_list and all(member.value.is_list for member in tree.members) and max(map(len, items)) < 30
    ):
        return None
    lines = [indent + items[0]]
    for item in items[1:]:
        if len(lines[-1] + item) + 2 < WIDTH:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(indent + item)
    return lines


def _key(member: Member) -> str:
    return "" if member.key is None else json.dumps(member.key, ensure_ascii=False) + ": "


def _comments_after_key(member: Member) -> list[str]:
    return comments_in(re.sub(r'^"(?:[^"\\]|\\.)*+"', "", member.head)) if "/" in member.head else []


def _has_comments(tree: Tree) -> bool:
    inside = any(
        "/" in each.lead + each.gap + each.trail or _comments_after_key(each) for each in tree.members
    )
    return inside or "/" in tree.tail


def _is_picture(tree: Tree) -> bool:
    rows = [member.value for member in tree.members] if tree.is_list else []
    if len(rows) < 2 or any(row.is_list or row.is_object or not isinstance(row.value, str) for row in rows):
        return False
    return len({len(row.value) for row in rows}) == 1 and any(
        re.search(r"##|\.\.", row.value) for row in rows
    )
