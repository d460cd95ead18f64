"""Keeps a table's comments when its rows are replaced. Each stays with its row or its cell."""

from packs.base.jsonc.edit_tree import Member, Tree
from packs.documents.edit.pretty_print import count_comments


def copy_comments(old: Tree, new: Tree, key_column: str) -> None:
    """Put the comments inside `old` at the same places in `new`, at any depth. `new` must then be laid out.

    A row is known by its key, wherever it has moved. The comments of whatever `new` lacks are left out.
    """
    if count_comments(old) == 0 or (old.is_object, old.is_list) != (new.is_object, new.is_list):
        return
    old_by_name = {_name_of(member, key_column): member for member in old.members}
    for member in new.members:
        # Everything starts a line, because a // comment would swallow what follows it.
        member.lead = "\n"
        earlier = old_by_name.pop(_name_of(member, key_column), None)
        if earlier is None:
            continue
        member.lead += earlier.lead
        member.head = earlier.head
        member.gap = earlier.gap
        member.trail = earlier.trail
        copy_comments(earlier.value, member.value, key_column)
    new.tail = "\n" + old.tail


def _name_of(member: Member, key_column: str) -> str:
    """Return what a member is known by: its key in an object, a row's key, or else its whole value."""
    if member.key is not None:
        return member.key
    known_by = member.value.get(key_column) or member.value
    return str(known_by.value)
