"""Walks a document's source, and pairs each value with the parameter that declares it.

Unlike the compiler, it skips mistakes and does not report them.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from packs.base.jsonc.edit_tree import Member, Tree
from packs.engine.profile import Profile
from packs.engine.specs import GORE_LEVELS, Param

# The keys of a formula and of a shared value, either of which may stand in place of a plain value.
_FORMULA_AND_USE_KEYS = ("expr", "else", "use", "at", "scale")


class TypedMember(NamedTuple):
    """A value in the source, with what the profile declares about it."""

    member: Member
    # None for a block's `p`, a keyframe, and a table of gore levels.
    param: Param | None
    # The keys that the value may have if it is an object, in the order of their declaration.
    keys: Iterable[str] = ()


def blocks_and_nodes(root: Tree) -> list[Member]:
    """Return the document's blocks, and then its logic nodes."""
    return [*root.items("blocks"), *root.items("logic", "nodes")]


def walk_block(block: Tree, profile: Profile) -> Iterator[TypedMember]:
    """Yield a block's `p`, and every value inside it that the profile declares."""
    block_type = block.string("type") or ""
    spec = profile.blocks.get(block_type) or profile.nodes.get(block_type)
    params_member = block.member("p")
    if spec is None or params_member is None:
        return
    if spec.tag:
        mode = params_member.value.string(spec.tag) or spec.params[spec.tag].default
        spec = spec.modes.get(mode, spec)
    yield from _walk_fields(params_member, None, spec.params)


def _walk_fields(owner: Member, param: Param | None, fields: Mapping[str, Param]) -> Iterator[TypedMember]:
    """Yield an object, and then everything inside those of its keys that `fields` declares."""
    yield TypedMember(owner, param, fields)
    for member in owner.value.members:
        if member.key is not None and member.key in fields:
            yield from _walk_value(member, fields[member.key])


def _walk_value(member: Member, param: Param) -> Iterator[TypedMember]:
    """Yield a parameter's value or, for a list or for gore levels, each value inside it."""
    tree = member.value
    gore_levels = tree.member("gore")
    if gore_levels:
        yield TypedMember(gore_levels, None, GORE_LEVELS)
        for level in gore_levels.value.members:
            yield from _walk_value(level, param)
        return
    variant = param.variants.get(tree.string(param.tag) or "")
    if param.type == "record":
        yield from _walk_fields(member, param, param.fields)
    elif variant:
        yield from _walk_fields(member, param, variant.params)
    elif param.of and tree.is_list:
        for item in tree.members:
            if param.type == "list":
                yield from _walk_value(item, param.of)
            else:
                yield from _walk_fields(item, None, param.fields)
    else:
        yield TypedMember(member, param, _FORMULA_AND_USE_KEYS)
