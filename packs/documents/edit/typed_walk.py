"""A document's source beside its declarations. Unlike the compiler, this passes over mistakes in silence."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from packs.base.jsonc.edit_tree import Member, Tree
from packs.engine.profile import Profile
from packs.engine.specs import GORE_LEVELS, Param


class Traced(NamedTuple):
    """`keys` are those that the value may have if it is an object, in the order of their declaration."""

    member: Member
    param: Param | None
    keys: Iterable[str] = ()


def block_members(root: Tree) -> list[Member]:
    """Blocks, and then logic nodes."""
    return [*root.items("blocks"), *root.items("logic", "nodes")]


def trace_block(block: Tree, profile: Profile) -> Iterator[Traced]:
    """Its `p`, and every value in it that the profile declares."""
    type = block.string("type") or ""
    spec = profile.blocks.get(type) or profile.nodes.get(type)
    p = block.member("p")
    if spec and p:
        if spec.tag:
            spec = spec.modes.get(p.value.string(spec.tag) or spec.params[spec.tag].default, spec)
        yield from _fields(p, None, spec.params)


def _fields(owner: Member, param: Param | None, params: Mapping[str, Param]) -> Iterator[Traced]:
    yield Traced(owner, param, params)
    for member in owner.value.members:
        if member.key is not None and member.key in params:
            yield from _value(member, params[member.key])


def _value(member: Member, param: Param) -> Iterator[Traced]:
    tree = member.value
    if levels := tree.is_object and tree.member("gore"):
        yield Traced(levels, None, GORE_LEVELS)
        for level in levels.value.members:
            yield from _value(level, param)
    elif param.type == "record":
        yield from _fields(member, param, param.fields)
    elif variant := param.variants.get(tree.string(param.tag) or ""):
        yield from _fields(member, param, variant.params)
    elif param.of and tree.is_list:
        for item in tree.members:
            yield from _value(item, param.of) if param.type == "list" else _fields(item, None, param.fields)
    else:
        yield Traced(member, param, ("expr", "else", "use", "at", "scale"))
