"""Reads the table of contents of a serialized file, which is the file in a bundle that holds its objects."""

from typing import NamedTuple

from packs.assets.bundles.classes import MONO_BEHAVIOUR, class_name
from packs.assets.bundles.cursor import Cursor
from packs.assets.bundles.errors import damaged, unknown_format

# These are the formats of Unity 5.5 to 6000.
_KNOWN_VERSIONS = range(17, 23)
_FIRST_WITH_LONG_NODES = 19
_FIRST_WITH_SCRIPT_TYPES = 20
_FIRST_WITH_TYPE_DEPENDENCIES = 21
_FIRST_WITH_LONG_OFFSETS = 22
_HASH_BYTES = 16
_MAX_TYPES = 256
_MAX_OBJECTS = 4096
_MAX_OUTSIDE_FILES = 256


class TypeTree(NamedTuple):
    """The layout of a class's objects, as it is stored: a table of nodes, and the text that they point into."""

    nodes: memoryview
    node_size: int
    names: memoryview


class StoredObject(NamedTuple):
    """An object whose values have not been read."""

    id: int
    class_name: str
    # None if the bundle was built without type trees.
    tree: TypeTree | None
    data: memoryview


class SerializedFile(NamedTuple):
    """What a serialized file says of itself, and its objects."""

    unity_version: str
    # The number of a value of Unity's `BuildTarget`.
    build_target: int
    byte_order: str
    objects: list[StoredObject]
    # The paths of the other files that its objects may point into.
    outside_files: list[str]
    # Whether it declares any class that a script defines.
    has_script_types: bool


def read_serialized_file(data: memoryview) -> SerializedFile:
    """List a serialized file's objects. Raises a Refusal if it is damaged, too large or in an unknown format."""
    cursor = Cursor(data, "its list of objects")
    _, _, version, data_offset, is_big_endian = cursor.unpack("IIII?3x")
    if version not in _KNOWN_VERSIONS:
        raise unknown_format(f"serialized file version {version}")
    if version >= _FIRST_WITH_LONG_OFFSETS:
        _, _, data_offset, _ = cursor.unpack("IQQQ")
    if not is_big_endian:
        cursor.byte_order = "<"

    unity_version = cursor.text()
    build_target, has_trees = cursor.unpack("i?")
    types = []
    for _ in range(cursor.count("classes", _MAX_TYPES)):
        types.append(_read_type(cursor, version, has_tree=has_trees))
    objects = _read_objects(cursor, version, types, data[data_offset:])

    script_type_count = cursor.count("scripts", _MAX_OBJECTS)
    for _ in range(script_type_count):
        cursor.unpack("iq")
    outside_files = _read_outside_files(cursor)
    if version >= _FIRST_WITH_SCRIPT_TYPES:
        script_type_count += cursor.number("I")
    return SerializedFile(
        unity_version, build_target, cursor.byte_order, objects, outside_files, script_type_count > 0
    )


def _read_type(cursor: Cursor, version: int, *, has_tree: bool) -> tuple[str, TypeTree | None]:
    """Read the declaration of one class, and return its name and its type tree."""
    class_id, _is_stripped, _script_index = cursor.unpack("i?h")
    if class_id == MONO_BEHAVIOUR:
        cursor.take(_HASH_BYTES)
    cursor.take(_HASH_BYTES)
    if not has_tree:
        return class_name(class_id), None

    node_size = 24
    if version >= _FIRST_WITH_LONG_NODES:
        node_size = 32
    node_count, names_size = cursor.unpack("II")
    nodes = cursor.take(node_count * node_size)
    names = cursor.take(names_size)
    if version >= _FIRST_WITH_TYPE_DEPENDENCIES:
        dependency_count = cursor.number("I")
        cursor.take(4 * dependency_count)
    return class_name(class_id), TypeTree(nodes, node_size, names)


def _read_objects(
    cursor: Cursor, version: int, types: list[tuple[str, TypeTree | None]], object_data: memoryview
) -> list[StoredObject]:
    """Read the list of objects, and cut each out of `object_data`."""
    layout = "qIII"
    if version >= _FIRST_WITH_LONG_OFFSETS:
        layout = "qQII"
    contents = Cursor(object_data, "an object")
    objects = []
    for _ in range(cursor.count("objects", _MAX_OBJECTS)):
        cursor.align(4)
        object_id, offset, size, type_index = cursor.unpack(layout)
        if type_index >= len(types):
            raise damaged("an object has no class")
        name, tree = types[type_index]
        objects.append(StoredObject(object_id, name, tree, contents.take_at(offset, size)))
    return objects


def _read_outside_files(cursor: Cursor) -> list[str]:
    paths = []
    for _ in range(cursor.count("outside files", _MAX_OUTSIDE_FILES)):
        # An unused name, a GUID and a kind come before the path.
        cursor.text()
        cursor.unpack("16si")
        paths.append(cursor.text())
    return paths
