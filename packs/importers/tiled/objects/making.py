"""Finds the objects whose class names a block, and makes those blocks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import guess_intended_name, listed
from packs.documents.compiler.blocks import BLOCK_ID_PATTERN
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec
from packs.importers.tiled.assets import AssetFiles
from packs.importers.tiled.blocks import Ids, MadeBlock
from packs.importers.tiled.objects.parameters import BadLink, Surroundings, find_param, read_parameters
from packs.importers.tiled.objects.placing import find_mode, place_block
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.source import Element, Source


@dataclass(slots=True)
class ObjectBlocks:
    """The blocks that a map's objects make, with sentences for the author."""

    by_element: dict[Element, MadeBlock] = field(default_factory=dict)
    # The objects that their properties refer to, such as the line that a lift follows.
    linked: set[Element] = field(default_factory=set)
    guessed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def list_block_types(profile: Profile) -> list[str]:
    """Return the types of block that a map may have."""
    return [name for name, spec in profile.blocks.items() if "map" in spec.kinds]


def find_block_objects(source: Source, profile: Profile) -> dict[Element, BlockSpec]:
    """Return the objects whose class names a block, each with its type of block."""
    spec_by_class = {}
    for block_type in list_block_types(profile):
        spec = profile.blocks[block_type]
        if "spawn" in spec.behaviour_names:
            # Such objects are spawn markers, which are gathered into one block.
            continue
        if "." in block_type or spec.kinds == ("map",):
            spec_by_class[block_type.lower()] = spec
        else:
            # Other games use the plain names of the shared blocks, such as "path", for things of their own.
            spec_by_class.setdefault(f"map.{block_type.lower()}", spec)
    specs = {}
    for element in _list_objects(source):
        class_name = element.class_name.strip().lower()
        if class_name in spec_by_class:
            specs[element] = spec_by_class[class_name]
    return specs


def describe_object(element: Element) -> str:
    """Return the words by which an author finds an object in Tiled, such as `object 7 "gate"`."""
    assert element.object is not None
    return f'object {element.object.id} "{element.name}"'


def make_object_blocks(
    source: Source, specs: Mapping[Element, BlockSpec], projection: Projection, ids: Ids, assets: AssetFiles
) -> ObjectBlocks:
    """Make the block of each of these objects. Raises Refusal for a property that refers to nothing usable."""
    objects_by_id = {element.object.id: element for element in _list_objects(source) if element.object}
    block_ids = {element: _choose_id(element, spec, ids) for element, spec in specs.items()}
    surroundings = Surroundings(
        projection=projection, objects_by_id=objects_by_id, block_ids=block_ids, add_asset=assets.add_file
    )
    result = ObjectBlocks()
    for element, spec in specs.items():
        try:
            _make_block(element, spec, surroundings, result)
        except BadLink as error:
            found = f"In {describe_object(element)}: {error}"
            hint = "Choose another object for the property in Tiled, or remove the property."
            raise Refusal(
                Finding(rule="tiled-bad-object", file=str(source.file), found=found, hint=hint)
            ) from None
    return result


def _list_objects(source: Source) -> Iterator[Element]:
    for layer in source.layers:
        if not layer.is_tile_layer:
            yield from layer.elements


def _choose_id(element: Element, spec: BlockSpec, ids: Ids) -> str:
    """Return an id for an object's block: its name as far as an id can hold it, or else its type and number."""
    assert element.object is not None
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", element.object.own_name).strip("-_")
    if not re.fullmatch(BLOCK_ID_PATTERN, name):
        name = f"{spec.type.rpartition('.')[2]}-{element.object.id}"
    return ids.take(name)


def _choose_mode(element: Element, spec: BlockSpec) -> str | None:
    """Return the mode that the object's properties name, or that its shape or the default gives."""
    assert element.object is not None
    if spec.tag is None:
        return None
    tag = spec.params[spec.tag]
    for name, (value, _) in element.object.properties.items():
        if find_param({spec.tag: tag}, name) and value != "":
            modes = {mode.lower(): mode for mode in spec.modes}
            return modes.get(str(value).strip().lower())
    default: str | None = tag.default
    return find_mode(spec, element) or default


def _make_block(element: Element, spec: BlockSpec, surroundings: Surroundings, result: ObjectBlocks) -> None:
    """Add one object's block to `result`."""
    assert element.object is not None
    params: dict[str, Any] = {}
    mode = _choose_mode(element, spec)
    if spec.tag and mode:
        params[spec.tag] = mode
        spec = spec.modes[mode]
    placement, is_exact = place_block(spec, element, surroundings.projection)
    params |= placement
    if element.object.text and "text" in spec.params:
        params["text"] = element.object.text
    parameters = read_parameters(spec, element, element.object.properties, surroundings)
    subject = describe_object(element)
    result.by_element[element] = MadeBlock(
        id=surroundings.block_ids[element],
        type=spec.type,
        params=params | parameters.values,
        source=f"object {element.object.id or element.name}",
        box=surroundings.projection.bounding_box(element),
    )
    result.linked.update(parameters.linked)
    if parameters.assumed_units:
        numbers = listed(parameters.assumed_units)
        result.guessed.append(f"The units in {subject}: {numbers}. If not, write them as text, with a unit.")
    if not is_exact:
        result.left_out.append(f"The outline of {subject}: a {spec.type} takes the upright box around it.")
    if parameters.unknown:
        names = ", ".join(_with_suggestion(name, spec) for name in parameters.unknown)
        result.left_out.append(f"Properties of {subject} that a {spec.type} does not have: {names}.")


def _with_suggestion(property_name: str, spec: BlockSpec) -> str:
    suggestion = guess_intended_name(property_name, spec.params)
    if suggestion is None:
        return property_name
    return f'{property_name} (is it "{suggestion}"?)'
