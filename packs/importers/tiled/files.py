"""Reads Tiled's maps, tilesets and templates as plain values. XML is converted to the shape of Tiled's JSON."""

import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element as XmlElement

from packs.base.encoding import decode_text
from packs.base.findings import Finding, Refusal

# An object in the shape of Tiled's JSON. Its values are not yet checked, and those from XML are strings.
TiledJson = dict[str, Any]

_MAX_FILE_BYTES = 16_000_000
_LAYER_TYPE_BY_TAG = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_SAVE_AGAIN = "Open it in Tiled, and save it as a .tmx or .tmj file."


def broken_file_error(file: Path, found: str, *, line: int | None = None, hint: str = _SAVE_AGAIN) -> Refusal:
    return Refusal(Finding(rule="broken-tiled", file=str(file), line=line, found=found, hint=hint))


def too_large_error(file: Path, found: str) -> Refusal:
    hint = "Cut the map down in Tiled to the part that makes one arena."
    return Refusal(Finding(rule="tiled-too-large", file=str(file), found=found, hint=hint))


def read_file(file: Path) -> TiledJson:
    """Read a map, a tileset or a template, in XML or in JSON. Raises Refusal."""
    if file.exists() and not file.is_file():
        raise broken_file_error(file, "This is not a file", hint="Name the map's .tmx, .tmj or .json file.")
    with file.open("rb") as stream:
        data = stream.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise too_large_error(file, f"The file is over {_MAX_FILE_BYTES:,} bytes")
    try:
        text = decode_text(data).lstrip()
    except UnicodeDecodeError:
        raise broken_file_error(file, "The file is not UTF-8 text") from None
    if not text:
        raise broken_file_error(file, "The file is empty")
    if text.startswith("<"):
        return _parse_xml(file, text)
    return _parse_json(file, text)


def _parse_json(file: Path, text: str) -> TiledJson:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        found = f"The file is neither XML nor JSON: {error.msg}"
        raise broken_file_error(file, found, line=error.lineno) from None
    if not isinstance(value, dict):
        raise broken_file_error(file, "The file is JSON, but not from Tiled")
    return value


def _parse_xml(file: Path, text: str) -> TiledJson:
    if "<!ENTITY" in text:
        raise broken_file_error(file, "The file declares XML entities, which Tiled never does")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        line, _ = error.position
        raise broken_file_error(file, f"The XML is broken or cut off: {error}", line=line) from None
    if root.tag == "map":
        return _map_to_json(root)
    if root.tag == "tileset":
        return _tileset_to_json(root)
    if root.tag == "template":
        return _template_to_json(root)
    raise broken_file_error(file, "The file is XML, but not from Tiled")


def _map_to_json(xml: XmlElement) -> TiledJson:
    tiled_map = _common_fields_to_json(xml)
    tiled_map["tilesets"] = [_tileset_to_json(tileset) for tileset in xml.findall("tileset")]
    tiled_map["layers"] = _child_layers_to_json(xml)
    return tiled_map


def _template_to_json(xml: XmlElement) -> TiledJson:
    template = {}
    for child in xml:
        if child.tag == "object":
            template["object"] = _object_to_json(child)
        else:
            template[child.tag] = child.attrib
    return template


def _common_fields_to_json(xml: XmlElement) -> TiledJson:
    """Convert what any XML element may have: its attributes, its custom properties and its image."""
    fields: TiledJson = dict(xml.attrib)
    fields["properties"] = [_property_to_json(child) for child in xml.findall("properties/property")]
    image = xml.find("image")
    if image is not None:
        fields["image"] = image.get("source", "")
        if "width" in image.attrib:
            fields["imagewidth"] = image.get("width")
        if "height" in image.attrib:
            fields["imageheight"] = image.get("height")
        if "trans" in image.attrib:
            fields["transparentcolor"] = image.get("trans")
        fields["imagedata"] = image.findtext("data", "")
    return fields


def _property_to_json(xml: XmlElement) -> TiledJson:
    """Convert a <property>, or an <item> of a list. A class's members go under "properties"."""
    entry: TiledJson = dict(xml.attrib)
    if xml.get("type") == "class":
        entry["properties"] = [_property_to_json(child) for child in xml.findall("properties/property")]
    elif xml.get("type") == "list":
        entry["value"] = [_property_to_json(child) for child in xml.findall("item")]
    elif "value" not in entry:
        # Text of several lines is the element's content.
        entry["value"] = xml.text or ""
    return entry


def _tileset_to_json(xml: XmlElement) -> TiledJson:
    tileset = _common_fields_to_json(xml)
    tileset["tiles"] = []
    for tile_xml in xml.findall("tile"):
        tile = _common_fields_to_json(tile_xml)
        collision = tile_xml.find("objectgroup")
        if collision is not None:
            tile["objectgroup"] = _layer_to_json(collision)
        tile["animation"] = [frame.attrib for frame in tile_xml.findall("animation/frame")]
        tileset["tiles"].append(tile)
    tileset["terrains"] = [_common_fields_to_json(child) for child in xml.findall("terraintypes/terrain")]
    tileset["wangsets"] = []
    for wang_xml in xml.findall("wangsets/wangset"):
        colours = [_common_fields_to_json(child) for child in wang_xml.findall("wangcolor")]
        tileset["wangsets"].append({**_common_fields_to_json(wang_xml), "colors": colours})
    offset = xml.find("tileoffset")
    if offset is not None:
        tileset["tileoffset"] = offset.attrib
    return tileset


def _child_layers_to_json(parent: XmlElement) -> list[TiledJson]:
    """Convert the layers that are directly inside a map or a group."""
    layers = []
    for child in parent:
        if child.tag in _LAYER_TYPE_BY_TAG:
            layers.append(_layer_to_json(child))
    return layers


def _layer_to_json(xml: XmlElement) -> TiledJson:
    layer = _common_fields_to_json(xml)
    layer["type"] = _LAYER_TYPE_BY_TAG[xml.tag]
    layer["layers"] = _child_layers_to_json(xml)
    layer["objects"] = [_object_to_json(child) for child in xml.findall("object")]
    data = xml.find("data")
    if data is None:
        return layer
    layer.update(data.attrib)
    encoding = data.get("encoding")
    chunks = []
    for chunk in data.findall("chunk"):
        chunks.append({**chunk.attrib, "data": _cells_to_json(chunk, encoding)})
    if chunks:
        layer["chunks"] = chunks
    else:
        layer["data"] = _cells_to_json(data, encoding)
    return layer


def _cells_to_json(xml: XmlElement, encoding: str | None) -> str | list[str]:
    """Return the cells in a <data> or <chunk> element: a list of tile numbers, or base64 text as it is."""
    if encoding is None:
        return [tile.get("gid", "0") for tile in xml.findall("tile")]
    text = xml.text or ""
    if encoding == "csv":
        return text.replace(",", " ").split()
    return text


def _object_to_json(xml: XmlElement) -> TiledJson:
    tiled_object = _common_fields_to_json(xml)
    for child in xml:
        if child.tag in ("polygon", "polyline"):
            points = []
            for point in child.get("points", "").split():
                x, y = point.split(",")
                points.append({"x": x, "y": y})
            tiled_object[child.tag] = points
        elif child.tag == "text":
            tiled_object["text"] = {"text": child.text or " "}
        elif child.tag in ("ellipse", "capsule", "point"):
            tiled_object[child.tag] = True
    return tiled_object
