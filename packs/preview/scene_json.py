"""Writes scenes as JSON, for the editor's painter in the browser.

A shape is an object with its class's name as `type`, and its fields in camel case. A frame may be written against an
earlier one, its `base`. In a list of shapes, a number then stands for the shape at that index of the base's list. A
group that has `was` is written against the group at that index, and a tile layer that has it keeps that one's rows.

Images and the outlines of texts are `resources`. Shapes name them by key, and each is sent once.
"""

import base64
import hashlib
import threading
import uuid
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from packs.preview.lettering import OUTLINE_EMS, text_outline
from packs.preview.limits import check_shape_count, shape_count
from packs.preview.scene import Group, Scene, Shape, Text, TileLayer

Json = dict[str, Any]

# Each open view needs the last frame that it got. A view whose frame is forgotten gets a whole one.
_FRAMES_KEPT = 32
# A view that holds this many resources gets a whole frame, and so drops those that are no longer shown.
_MAX_RESOURCES = 2000
# Some shapes are measured in screen heights, where this is a fiftieth of a pixel.
_DECIMALS = 5


@dataclass(frozen=True, slots=True)
class _Frame:
    """A scene that was sent, and the keys of all the resources that its receiver has."""

    scene: Scene
    resources: frozenset[str]


class SceneSender:
    """Writes scenes as JSON, and remembers the last few so that the next can leave out what is the same.

    Threads may share it.
    """

    def __init__(self) -> None:
        self._frames: dict[str, _Frame] = {}
        self._lock = threading.Lock()

    def send(self, scene: Scene, *, aspect: float, since: str | None = None) -> Json:
        """Return a scene as JSON. Raise a Refusal if it is too much to draw.

        `aspect` is the shape of the picture that the scene was built for. `since` is the `frame` of an earlier
        result that the receiver still has.
        """
        check_shape_count(shape_count(scene.shapes + scene.overlay))
        with self._lock:
            base = self._frames.get(since or "")
        if base is None or len(base.resources) > _MAX_RESOURCES:
            since = None
            base = _Frame(Scene(camera=scene.camera, background=scene.background, shapes=()), frozenset())

        writer = _Writer(base.resources)
        frame_id = uuid.uuid4().hex
        written = {
            "frame": frame_id,
            "base": since,
            "aspect": aspect,
            "camera": writer.value(scene.camera),
            "background": writer.value(scene.background),
            "grade": writer.value(scene.grade),
            "shapes": writer.shapes(scene.shapes, base.scene.shapes),
            "overlay": writer.shapes(scene.overlay, base.scene.overlay),
            "resources": writer.new_resources,
        }
        self._remember(frame_id, _Frame(scene, base.resources.union(writer.new_resources)))
        return written

    def _remember(self, frame_id: str, frame: _Frame) -> None:
        with self._lock:
            self._frames[frame_id] = frame
            if len(self._frames) > _FRAMES_KEPT:
                oldest = next(iter(self._frames))
                del self._frames[oldest]


class _Writer:
    """Writes the shapes of one frame, and gathers the resources that the receiver lacks."""

    def __init__(self, known_resources: frozenset[str]) -> None:
        self._known_resources = known_resources
        self.new_resources: dict[str, Json] = {}

    def shapes(self, shapes: Sequence[Shape], old_shapes: Sequence[Shape]) -> list[Json | int]:
        """Return a list of shapes, with the index in `old_shapes` for each that has not changed."""
        old_indexes = {identity: index for index, identity in enumerate(_identities(old_shapes))}
        written: list[Json | int] = []
        for identity, shape in zip(_identities(shapes), shapes, strict=True):
            index = old_indexes.get(identity)
            if index is None:
                written.append(self._shape(shape))
                continue
            old = old_shapes[index]
            if shape is old or shape == old:
                written.append(index)
            elif isinstance(shape, Group) and isinstance(old, Group):
                written.append({**self._group(shape, old.shapes), "was": index})
            elif isinstance(shape, TileLayer) and isinstance(old, TileLayer) and shape.rows == old.rows:
                written.append({**self._fields(shape, without="rows"), "was": index})
            else:
                written.append(self._shape(shape))
        return written

    def value(self, value: Any) -> Any:
        """Return the value of a field as JSON."""
        if isinstance(value, float):
            return round(value, _DECIMALS)
        if isinstance(value, tuple):
            return [self.value(item) for item in value]
        if isinstance(value, bytes):
            return self._image(value)
        if is_dataclass(value):
            return self._fields(value)
        return value

    def _shape(self, shape: Shape) -> Json:
        if isinstance(shape, Group):
            return self._group(shape, ())
        if isinstance(shape, Text):
            return self._text(shape)
        if isinstance(shape, TileLayer):
            # There may be a million cells, and they are JSON as they are.
            return {**self._fields(shape, without="rows"), "rows": shape.rows}
        return self._fields(shape)

    def _group(self, group: Group, old_shapes: Sequence[Shape]) -> Json:
        written = self._fields(group, without="shapes")
        written["shapes"] = self.shapes(group.shapes, old_shapes)
        return written

    def _text(self, text: Text) -> Json:
        font_key = text.font and _hash_of(text.font)
        key = repr((text.text, font_key, text.language, text.align, bool(text.outline)))
        if self._is_new(key):
            self.new_resources[key] = _lettering(text)
        return {**self._fields(text, without="font"), "lettering": key}

    def _fields(self, instance: Any, *, without: str = "") -> Json:
        """Return a dataclass as an object. Fields that are None are left out."""
        class_name = type(instance).__name__
        written: Json = {"type": class_name[0].lower() + class_name[1:]}
        for name, key in _keys_by_field(instance.__class__).items():
            value = getattr(instance, name)
            if value is None or name == without:
                continue
            if name == "points":
                # Most of a scene's numbers are here.
                written[key] = [[round(x, _DECIMALS), round(y, _DECIMALS)] for x, y in value]
            else:
                written[key] = self.value(value)
        return written

    def _image(self, data: bytes) -> str:
        """Return the key of an image file, and send the file if the receiver lacks it."""
        key = _hash_of(data)
        if self._is_new(key):
            self.new_resources[key] = {"image": base64.b64encode(data).decode()}
        return key

    def _is_new(self, key: str) -> bool:
        return key not in self._known_resources and key not in self.new_resources


def _lettering(text: Text) -> Json:
    """Return a text's glyphs as an SVG path, with the size of its box and the width of its outline, all in ems."""
    outline = text_outline(text)
    rings = []
    for ring in chain.from_iterable(outline.glyphs):
        points = " ".join(f"{x:.3f},{y:.3f}" for x, y in ring)
        rings.append(f"M{points}Z")
    return {"path": "".join(rings), "width": outline.width, "height": outline.height, "border": OUTLINE_EMS}


def _identities(shapes: Sequence[Shape]) -> Iterator[Hashable]:
    """Yield what matches each shape with its like in another frame: its block or class, and its place among those."""
    seen: Counter[object] = Counter()
    for shape in shapes:
        owner: object = type(shape)
        if isinstance(shape, Group) and shape.block:
            owner = shape.block
        seen[owner] += 1
        yield owner, seen[owner]


@cache
def _keys_by_field(dataclass_type: Any) -> dict[str, str]:
    """Return the JSON key for each field of a dataclass: `end_radius` becomes `endRadius`."""
    keys = {}
    for field in fields(dataclass_type):
        first_word, *other_words = field.name.split("_")
        keys[field.name] = first_word + "".join(map(str.title, other_words))
    return keys


@lru_cache(maxsize=256)
def _hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
