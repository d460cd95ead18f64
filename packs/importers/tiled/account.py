"""Writes the sentences that tell the author what the importer guessed, and what it left out."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from packs.base.findings import nearest
from packs.base.hints import counted
from packs.importers.tiled.roles import Role, Roles
from packs.importers.tiled.source import Element, Layer, LayerKind, Source

_MAX_EXAMPLE_NAMES = 4


def describe_guesses(source: Source, roles: Roles) -> Iterator[str]:
    """Yield a sentence for the ground, and for each other role that was guessed on a layer."""
    if roles.ground_layers.guess:
        yield roles.ground_layers.guess
    for index, layer in enumerate(source.layers):
        if index in roles.spawn_layers:
            continue
        elements_by_role: dict[Role | None, list[Element]] = {}
        for element in layer.elements:
            elements_by_role.setdefault(roles.by_element.get(element), []).append(element)
        for role, elements in elements_by_role.items():
            if role is None or role is Role.GROUND:
                continue
            sentence = f"{_describe_count(layer, len(elements))} became {role.value}, by name or property"
            names = _list_all(element.name for element in elements if element.name)
            if role is Role.SPAWN and names:
                sentence += f": {names}"
            yield f"{sentence}."


def describe_properties(source: Source, blocks: Collection[Element]) -> tuple[list[str], list[str]]:
    """Return the sentences about properties that were half understood, and about those that were not at all.

    The objects that became `blocks` are not covered, because their properties are parameters.
    """
    guessed = []
    left_out = []
    for layer in source.layers:
        marks = [layer.marks]
        marks += dict.fromkeys(element.marks for element in layer.elements if element not in blocks)
        partly_known = _list_all(name for mark in marks for name in mark.partly_known)
        if partly_known:
            guessed.append(f'Only a word of these properties in "{layer.name}" counts: {partly_known}.')
        unknown = _list_all(name for mark in marks for name in mark.unknown)
        if unknown:
            left_out.append(f'Properties in "{layer.name}" that the importer does not know: {unknown}.')
    return guessed, left_out


def describe_unused(
    source: Source, used: Collection[Element], drawn: Collection[Element], *, has_art: bool
) -> Iterator[str]:
    """Yield sentences for the tiles and objects that play no part. Those that are `drawn` are at least seen."""
    for layer in source.layers:
        if layer.kind is LayerKind.IMAGE and not has_art:
            yield f'The image layer "{layer.name}".'
        unused = [element for element in layer.elements if element not in used]
        lost = [element for element in unused if element not in drawn]
        if lost:
            yield f"{_describe_elements(layer, lost)}."
        pictures = [element for element in unused if element in drawn and _may_do_something(element)]
        if pictures:
            yield f"All but the pictures of {_describe_elements(layer, pictures)}."


def describe_near_classes(
    source: Source, types: Sequence[str], roles: Mapping[Element, Role], blocks: Collection[Element]
) -> Iterator[str]:
    """Yield a sentence for each class that nearly names one of the `types` of block."""
    class_names: dict[str, None] = {}
    for layer in source.layers:
        for element in layer.elements:
            is_candidate = element not in roles or "." in element.class_name
            if element.object and element.class_name and is_candidate and element not in blocks:
                class_names[element.class_name] = None
    for class_name in class_names:
        meant: str | None = f"map.{class_name.lower()}"
        if "." in class_name:
            meant = nearest(class_name, types)
        if meant in types and meant != class_name:
            yield f'The class "{class_name}" names no block. Write "{meant}" to make one.'
        elif meant is None and class_name.lower().startswith("map."):
            yield f'The class "{class_name}" names no block. `studio blocks` lists them.'


def _may_do_something(element: Element) -> bool:
    return bool(element.class_name) or element.marks.has_properties


def _list_all(names: Iterable[str]) -> str:
    """Join the distinct names with commas, however many there are. No names give empty text."""
    return ", ".join(dict.fromkeys(names))


def _describe_elements(layer: Layer, elements: Sequence[Element]) -> str:
    """Return the count of some of a layer's elements, with their commonest names."""
    name_counts = Counter(element.name for element in elements)
    examples = [name for name, _ in name_counts.most_common(_MAX_EXAMPLE_NAMES) if name]
    if examples:
        return f"{_describe_count(layer, len(elements))}, such as {', '.join(examples)}"
    return _describe_count(layer, len(elements))


def _describe_count(layer: Layer, count: int) -> str:
    """Return words such as `3 tiles of "Ground"`."""
    noun = "object"
    if layer.is_tile_layer:
        noun = "tile"
    return f'{counted(count, noun)} of "{layer.name}"'
