"""Reads an object's values by its type tree, so that no Unity version's layout of a class is built in.

A record becomes a dict, an array a list, and a number, a text or an array of bytes stays as its raw bytes.
"""

from dataclasses import dataclass, field
from typing import Any

from packs.assets.bundles.cursor import Cursor
from packs.assets.bundles.errors import damaged, too_large, unknown_format
from packs.assets.bundles.serialized import StoredObject, TypeTree

# Limits the time and the memory for one bundle. A sprite has a few hundred values, and a sound about twenty.
_MAX_VALUES = 500_000
_MAX_NODES = 1024
_MAX_DEPTH = 32
_IS_ARRAY = 0x1
_IS_PADDED = 0x4000
# A name with this bit is in a table inside Unity, and not in the bundle. Only these of them are needed.
_IN_UNITYS_TABLE = 0x8000_0000
_UNITYS_NAMES = {155: "first", 427: "m_Name", 778: "second", 795: "size"}


@dataclass(slots=True)
class _Node:
    """One field in a type tree."""

    name: str
    size: int
    is_array: bool
    is_padded: bool
    # An array has two: its length and its element.
    children: list["_Node"] = field(default_factory=list)


class FieldReader:
    """Reads the objects of one bundle, which share one limit on their values."""

    def __init__(self, byte_order: str) -> None:
        self._byte_order = byte_order
        self._value_count = 0
        self._root_by_tree_id: dict[int, _Node] = {}

    def read(self, stored: StoredObject) -> dict[str, Any]:
        """Return an object's fields by name. Raises a Refusal unless they fill its bytes exactly."""
        if stored.tree is None:
            raise unknown_format("it was built with DisableWriteTypeTree")
        tree_id = id(stored.tree)
        if tree_id not in self._root_by_tree_id:
            self._root_by_tree_id[tree_id] = self._build_tree(stored.tree)
        cursor = Cursor(stored.data, f"its {stored.class_name}", byte_order=self._byte_order)
        fields = self._read_value(self._root_by_tree_id[tree_id], cursor)
        if not isinstance(fields, dict) or cursor.position != len(stored.data):
            raise damaged(f"its {stored.class_name} does not match its type tree")
        return fields

    def _build_tree(self, tree: TypeTree) -> _Node:
        """Return the root of a type tree. Its nodes are stored in order, each with its depth."""
        node_count = len(tree.nodes) // tree.node_size
        if not 0 < node_count <= _MAX_NODES:
            raise damaged(f"a type tree has {node_count:,} fields")
        table = Cursor(tree.nodes, "a type tree", byte_order=self._byte_order)
        ancestors: list[_Node] = []
        for index in range(node_count):
            table.position = index * tree.node_size
            _, depth, type_flags, _, name_offset, size, _, flags = table.unpack("HBBIIiiI")
            is_first = index == 0
            if depth > min(len(ancestors), _MAX_DEPTH) or (depth == 0) != is_first:
                raise damaged("a type tree is not a tree")
            name = _field_name(tree, name_offset)
            node = _Node(
                name, size, is_array=bool(type_flags & _IS_ARRAY), is_padded=bool(flags & _IS_PADDED)
            )
            del ancestors[depth:]
            if ancestors:
                ancestors[-1].children.append(node)
            ancestors.append(node)
        return ancestors[0]

    def _read_value(self, node: _Node, cursor: Cursor) -> Any:
        self._value_count += 1
        if self._value_count > _MAX_VALUES:
            raise too_large("The bundle's objects have too many values", f"at most {_MAX_VALUES:,}")
        value: Any
        if node.is_array:
            value = self._read_array(node, cursor)
        elif not node.children:
            value = cursor.take(node.size)
        elif len(node.children) == 1 and node.children[0].is_array:
            # A text, a vector or a map is only a wrapper around its array.
            value = self._read_value(node.children[0], cursor)
        else:
            value = self._read_record(node, cursor)
        if node.is_padded:
            cursor.align(4)
        return value

    def _read_record(self, node: _Node, cursor: Cursor) -> dict[str, Any]:
        record = {}
        for child in node.children:
            # A second field of one name could hide the first from the checks.
            if child.name in record:
                raise damaged("a type tree has two fields of one name")
            record[child.name] = self._read_value(child, cursor)
        return record

    def _read_array(self, node: _Node, cursor: Cursor) -> memoryview | list[Any]:
        if len(node.children) != 2:
            raise damaged("a type tree has an array of nothing")
        element = node.children[1]
        length = cursor.number("I")
        if element.size == 1 and not element.children:
            return cursor.take(length)
        return [self._read_value(element, cursor) for _ in range(length)]


def _field_name(tree: TypeTree, offset: int) -> str:
    if offset & _IN_UNITYS_TABLE:
        return _UNITYS_NAMES.get(offset - _IN_UNITYS_TABLE, f"#{offset}")
    names = Cursor(tree.names, "a type tree")
    names.position = offset
    return names.text()
