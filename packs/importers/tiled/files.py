"""Tiled's maps, tilesets and templates as plain values. XML is recast in the shape of Tiled's JSON."""

import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from packs.base.findings import Finding, Refusal

Raw = dict[str, Any]

MAX_FILE_BYTES = 16_000_000
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_SAVE_AGAIN = "Open it in Tiled, and save it as a .tmx or .tmj file."


def broken(file: Path, found: str, *, line: int | None = None, hint: str = _SAVE_AGAIN) -> Refusal:
    return Refusal(Finding(rule="broken-tiled", file=str(file), line=line, found=found, hint=hint))


def too_large(file: Path, found: str) -> Refusal:
    hint = "Cut the map down in Tiled to the part that makes one arena."
    return Refusal(Finding(rule="tiled-too-large", file=str(file), found=found, hint=hint))


def read_file(file: Path) -> Raw:
    if file.exists() and not file.is_file():
        raise broken(file, "This is not a file", hint="Name the map's .tmx, .tmj or .json file.")
    with file.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise too_large(file, f"The file is over {MAX_FILE_BYTES:,} bytes")
    try:
        text = data.decode(json.detect_encoding(data)).lstrip()
    except UnicodeDecodeError:
        raise broken(file, "The file is not UTF-8 text") from None
    if not text:
        raise broken(file, "The file is empty")
    return _from_xml(file, text) if text.startswith("<") else _from_json(file, text)


def _from_json(file: Path, text: str) -> Raw:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise broken(file, f"The file is neither XML nor JSON: {error.msg}", line=error.lineno) from None
    if not isinstance(value, dict):
        raise broken(file, "The file is JSON, but not from Tiled")
    return value


def _from_xml(file: Path, text: str) -> Raw:
    if "<!ENTITY" in text:
        raise broken(file, "The file declares XML entities, which Tiled never does")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise broken(file, f"The XML is broken or cut off: {error}", line=error.position[0]) from None
    if root.tag == "tileset":
        return _tileset(root)
    if root.tag == "template":
        return {child.tag: _object(child) if child.tag == "object" else child.attrib for child in root}
    if root.tag != "map":
        raise broken(file, "The file is XML, but not from Tiled")
    return {**root.attrib, "tilesets": list(map(_tileset, root.findall("tileset"))), "layers": _layers(root)}


def _common(element: Element) -> Raw:
    raw: Raw = {
        **element.attrib,
        "properties": [each.attrib for each in element.findall("properties/property")],
    }
    if (image := element.find("image")) is not None:
        raw["image"] = image.get("source", "")
        raw |= {f"image{side}": image.get(side) for side in ("width", "height") if side in image.attrib}
    return raw


def _tileset(element: Element) -> Raw:
    tiles = [
        {**_common(tile), "objectgroup": {"objects": list(map(_object, tile.findall("objectgroup/object")))}}
        for tile in element.findall("tile")
    ]
    raw = {**_common(element), "tiles": tiles}
    if (offset := element.find("tileoffset")) is not None:
        raw["tileoffset"] = offset.attrib
    return raw


def _layers(parent: Element) -> list[Raw]:
    return [_layer(child) for child in parent if child.tag in _LAYER_TYPES]


def _layer(element: Element) -> Raw:
    raw = {
        **_common(element),
        "type": _LAYER_TYPES[element.tag],
        "layers": _layers(element),
        "objects": list(map(_object, element.findall("object"))),
    }
    if (data := element.find("data")) is not None:
        raw |= data.attrib
        chunks = [{**chunk.attrib, "data": _data(chunk, data)} for chunk in data.findall("chunk")]
        raw |= {"chunks": chunks} if chunks else {"data": _data(data, data)}
    return raw


def _data(holder: Element, data: Element) -> str | list[str]:
    text = holder.text or ""
    if data.get("encoding") == "csv":
        return text.replace(",", " ").split()
    return text if "encoding" in data.attrib else [tile.get("gid", "0") for tile in holder.findall("tile")]


def _object(element: Element) -> Raw:
    raw = _common(element)
    for child in element:
        if child.tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            raw[child.tag] = [{"x": x, "y": y} for x, y in pairs]
        elif child.tag in ("ellipse", "point", "text"):
            raw[child.tag] = True
    return raw
