"""Decides whether a pack may hold a bundle, and finds the objects that its assets name.

A bundle is refused, in this order, if it:

1. is damaged, too large, or in an unknown format;
2. holds anything but AudioClip, Texture2D, Sprite and one index;
3. refers to anything outside itself;
4. was built by another version of Unity, or for another target, than the profile names.

Its samples and pixels are never decoded.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from packs.assets.bundles.archive import File, unpack_archive
from packs.assets.bundles.cursor import Cursor
from packs.assets.bundles.errors import damaged, too_large, unknown_format
from packs.assets.bundles.fields import FieldReader
from packs.assets.bundles.serialized import SerializedFile, read_serialized_file
from packs.assets.images import MAX_SIDE
from packs.base.findings import Finding, Refusal
from packs.base.hints import guess_intended_name, listed, quoted
from packs.engine.bundles import BUILD_TARGETS, BundleSettings

_INDEX = "AssetBundle"
_ADMITTED_CLASSES = ("AudioClip", "Texture2D", "Sprite", _INDEX)
# What people call the refused classes that they are most likely to put in a bundle.
_PLAIN_NAMES = {
    "MonoScript": "a script",
    "MonoBehaviour": "a script",
    "Shader": "a shader",
    "ComputeShader": "a shader",
    "Material": "a material",
    "GameObject": "a prefab or scene",
    "AssetBundleManifest": "Unity's list of a build's bundles",
}
_RAW_FILE_ENDINGS = (".resS", ".resource")
_MAX_NAME_BYTES = 512
_INTEGER_SIZES = (4, 8)
_BYTE_ORDERS: Mapping[str, Literal["little", "big"]] = {"<": "little", ">": "big"}


class _StreamFields(NamedTuple):
    """The names of the fields that say where in another file an object's samples or pixels are."""

    record: str
    path: str
    offset: str
    size: str


_STREAM_FIELDS_BY_CLASS = {
    "AudioClip": _StreamFields("m_Resource", "m_Source", "m_Offset", "m_Size"),
    "Texture2D": _StreamFields("m_StreamData", "path", "offset", "size"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class BundleObject:
    """A sound, image or sprite in a bundle."""

    class_name: str
    name: str
    # Its path in the bundle's index, by which a game loads it. It is empty if the index does not list it.
    address: str


def admit_bundle(data: bytes, settings: BundleSettings, platform: str) -> list[BundleObject]:
    """Return a bundle's objects, without its index. Raises a Refusal if a pack may not hold it on this platform."""
    files = unpack_archive(data)
    serialized = _read_only_serialized_file(files)
    if serialized.outside_files:
        raise _outside_reference(serialized.outside_files[0])
    objects = _read_objects(serialized, files)
    _check_version_and_target(serialized, settings, platform)
    return objects


def find_object(objects: Sequence[BundleObject], name: str, class_name: str) -> BundleObject:
    """Return the one object of this class that has this name or address. Raises a Refusal if there is not one."""
    loadable = [each for each in objects if each.class_name == class_name and each.address]
    matches = [each for each in loadable if _is_named(each, name)]
    if len(matches) == 1:
        return matches[0]

    names = [each.name for each in loadable]
    guess = guess_intended_name(name, names)
    found = f"The bundle has no {class_name} named {quoted(name)}"
    hint = f"Name one of its {class_name} objects, or build the bundle with this one."
    if matches:
        found = f"The bundle has {len(matches)} {class_name} objects named {quoted(name)}"
        hint = "Write the address of the one that you mean."
        names = [each.address for each in matches]
    elif guess:
        hint = f"Write {quoted(guess)}."
    raise Refusal(Finding(rule="bundle-object", found=found, allowed=listed(map(quoted, names)), hint=hint))


def _is_named(bundle_object: BundleObject, name: str) -> bool:
    """Return whether this is the object's name, or its address in any case.

    Unity takes both from the name of a file, in which macOS may store an accent as a separate character.
    """
    wanted = unicodedata.normalize("NFC", name)
    own_name = unicodedata.normalize("NFC", bundle_object.name)
    address = unicodedata.normalize("NFC", bundle_object.address)
    return wanted == own_name or wanted.lower() == address.lower()


def _read_only_serialized_file(files: Sequence[File]) -> SerializedFile:
    """Return the bundle's one serialized file, after checking the classes in every one that it has."""
    serialized_files = [read_serialized_file(file.data) for file in files if file.is_serialized]
    _check_classes(serialized_files)
    if len(serialized_files) != 1:
        raise unknown_format(f"it has {len(serialized_files)} serialized files, and not one")
    for file in files:
        if not file.is_serialized and not file.name.endswith(_RAW_FILE_ENDINGS):
            raise _refused_content(f"the file {quoted(file.name)}")
    return serialized_files[0]


def _check_classes(serialized_files: Sequence[SerializedFile]) -> None:
    refused: Counter[str] = Counter()
    for serialized in serialized_files:
        for stored in serialized.objects:
            if stored.class_name not in _ADMITTED_CLASSES:
                refused[stored.class_name] += 1
    if refused:
        counts = listed(f"{count} {name}" for name, count in sorted(refused.items()))
        plain_names = sorted({_PLAIN_NAMES[name] for name in refused if name in _PLAIN_NAMES})
        description = " and ".join(plain_names) or "more than sounds and images"
        raise _refused_content(f"{description}: {counts}")
    if any(serialized.has_script_types for serialized in serialized_files):
        raise _refused_content("a script")


def _read_objects(serialized: SerializedFile, files: Sequence[File]) -> list[BundleObject]:
    """Read every object's fields, check that none points outside the bundle, and return all but the index."""
    indexes = [stored for stored in serialized.objects if stored.class_name == _INDEX]
    if len(indexes) != 1:
        raise damaged(f"it has {len(indexes)} indexes, and not one")
    if len({stored.id for stored in serialized.objects}) != len(serialized.objects):
        raise damaged("two objects have one id")
    reader = FieldReader(serialized.byte_order)
    address_by_id = _read_index(reader.read(indexes[0]), serialized.byte_order)

    objects = []
    for stored in serialized.objects:
        if stored.class_name == _INDEX:
            continue
        fields = reader.read(stored)
        if stored.class_name in _STREAM_FIELDS_BY_CLASS:
            _check_stream(fields, _STREAM_FIELDS_BY_CLASS[stored.class_name], files, serialized.byte_order)
        name = _text(_field(fields, "m_Name"))
        if stored.class_name == "Texture2D":
            _check_image_size(name, fields, serialized.byte_order)
        address = address_by_id.get(stored.id, "")
        objects.append(BundleObject(class_name=stored.class_name, name=name, address=address))
    return sorted(objects, key=lambda each: (each.class_name, each.name, each.address))


def _read_index(index: Mapping[str, Any], byte_order: str) -> dict[int, str]:
    """Return each listed object's address, by its id. Raises a Refusal if the bundle needs another."""
    dependencies = _typed(_field(index, "m_Dependencies"), list)
    if dependencies:
        raise _outside_reference(_text(dependencies[0]))
    address_by_id = {}
    for entry in _typed(_field(index, "m_Container"), list):
        object_id = _integer(_field(entry, "second", "asset", "m_PathID"), byte_order)
        address_by_id[object_id] = _text(_field(entry, "first"))
    return address_by_id


def _check_image_size(name: str, fields: Mapping[str, Any], byte_order: str) -> None:
    """Hold an image to the limit of a plain one. A crunched texture takes far more memory than its bytes."""
    width = _integer(_field(fields, "m_Width"), byte_order)
    height = _integer(_field(fields, "m_Height"), byte_order)
    if max(width, height) > MAX_SIDE:
        found = f"The bundle's image {quoted(name)} is {width:,} by {height:,} pixels"
        raise too_large(found, f"at most {MAX_SIDE:,} pixels a side")


def _check_stream(
    fields: Mapping[str, Any], names: _StreamFields, files: Sequence[File], byte_order: str
) -> None:
    """Refuse samples or pixels that are anywhere but in the object itself, or in a raw file of this bundle."""
    stream = _field(fields, names.record)
    path = _text(_field(stream, names.path))
    if not path:
        return
    archive_name = next(file.name for file in files if file.is_serialized)
    file_by_path = {f"archive:/{archive_name}/{file.name}": file for file in files if not file.is_serialized}
    if path not in file_by_path or ".." in path:
        raise _outside_reference(path)
    offset = _integer(_field(stream, names.offset), byte_order)
    size = _integer(_field(stream, names.size), byte_order)
    Cursor(file_by_path[path].data, "a sound or image in it").take_at(offset, size)


def _check_version_and_target(serialized: SerializedFile, settings: BundleSettings, platform: str) -> None:
    target = settings.build_targets[platform]
    if serialized.unity_version != settings.unity_version:
        found = f"The bundle was built by Unity {quoted(serialized.unity_version)}"
        hint = f"Build it with Unity {settings.unity_version}, and without AssetBundleStripUnityVersion."
        raise Refusal(Finding(rule="bundle-mismatch", found=found, allowed=settings.unity_version, hint=hint))
    if serialized.build_target != BUILD_TARGETS[target]:
        name_by_number = {number: name for name, number in BUILD_TARGETS.items()}
        built_for = name_by_number.get(serialized.build_target, f"target {serialized.build_target}")
        found = f"The bundle was built for {built_for}, and is listed under {platform}"
        hint = f"Build it for {target}."
        raise Refusal(Finding(rule="bundle-mismatch", found=found, allowed=target, hint=hint))


def _field(value: Any, *names: str) -> Any:
    """Return the field that these names lead to. Raises a Refusal if the object has none."""
    for name in names:
        if not isinstance(value, dict) or name not in value:
            raise unknown_format(f"an object lacks the field {name}")
        value = value[name]
    return value


def _typed(value: Any, expected: type) -> Any:
    if not isinstance(value, expected):
        raise unknown_format("a field of an object has an unexpected type")
    return value


def _integer(value: Any, byte_order: str) -> int:
    raw = _typed(value, memoryview)
    if len(raw) not in _INTEGER_SIZES:
        raise unknown_format("a field of an object has an unexpected type")
    return int.from_bytes(raw, _BYTE_ORDERS[byte_order], signed=True)


def _text(value: Any) -> str:
    """Return a name or a path. It goes into packs, reports and pages, so it must be short and plain."""
    raw = _typed(value, memoryview)
    text = bytes(raw[:_MAX_NAME_BYTES]).decode(errors="replace")
    is_intact = text.encode() == raw
    if not is_intact or any(unicodedata.category(letter) == "Cc" for letter in text):
        found = f"The bundle has the name {quoted(text)}"
        allowed = f"at most {_MAX_NAME_BYTES} bytes of UTF-8, with no control characters"
        hint = "Rename it in Unity, and build the bundle again."
        raise Refusal(Finding(rule="bundle-object", found=found, allowed=allowed, hint=hint))
    return text


def _refused_content(description: str) -> Refusal:
    finding = Finding(
        rule="bundle-content",
        found=f"The bundle holds {description}",
        allowed="AudioClip, Texture2D and Sprite",
        hint="Build a bundle of sounds and images only. A pack holds data and never code.",
    )
    return Refusal(finding)


def _outside_reference(path: str) -> Refusal:
    finding = Finding(
        rule="bundle-reference",
        found=f"The bundle refers to {quoted(path)}, which is outside it",
        hint="Put all that its objects need into this one bundle, and build it again.",
    )
    return Refusal(finding)
