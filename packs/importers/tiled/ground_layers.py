"""Chooses the layers that hold the ground: those that the author names, or else the likeliest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packs.base.findings import Finding, Refusal, nearest
from packs.importers.tiled import vocabulary
from packs.importers.tiled.source import Element, Layer, Source
from packs.importers.tiled.vocabulary import Words, words_in

_OTHER_ROLES = vocabulary.KILL | vocabulary.SPIKES | vocabulary.LAVA | vocabulary.WATER | vocabulary.LADDER


class GroundLayers(NamedTuple):
    """One choice of layers for the ground."""

    indexes: set[int]
    # The sentence that tells the author of a guess.
    guess: str | None = None
    # Whether they are ground even if their names say something else, as "Water World" does.
    despite_names: bool = False


def list_ground_choices(source: Source, names: Sequence[str]) -> Iterator[GroundLayers]:
    """Yield the choices of ground layers, the likeliest first. `names` are those given with --ground.

    The caller takes the first that gives any ground. Raises Refusal for an unknown name.
    """
    if names:
        indexes = find_named_layers(source, names, "--ground")
        yield GroundLayers(indexes)
        yield GroundLayers(indexes, despite_names=True)
        return

    candidates = {index: layer for index, layer in enumerate(source.layers) if _may_be_ground(layer)}
    one_way = set()
    called_collision = set()
    marked_solid = set()
    ground_like = set()
    for index, layer in candidates.items():
        if layer.words & vocabulary.ONE_WAY:
            one_way.add(index)
        elif layer.words & words_in(layer.names) & vocabulary.COLLISION:
            called_collision.add(index)
        elif layer.words & vocabulary.COLLISION:
            marked_solid.add(index)
        if layer.words & vocabulary.GROUND or has_element_with(layer.elements, vocabulary.SOLID):
            ground_like.add(index)
    tile_layers = [index for index, layer in candidates.items() if layer.is_tile_layer]
    tile_layers.sort(key=lambda index: len(candidates[index].elements), reverse=True)
    fullest = [index for index in tile_layers if not candidates[index].words & _OTHER_ROLES][:1]

    def guess(indexes: set[int], reason: str, *, despite_names: bool = False) -> GroundLayers:
        all_indexes = indexes | one_way
        layer_names = ", ".join(f'"{candidates[index].name}"' for index in sorted(all_indexes))
        sentence = f"The ground is {layer_names}, {reason}. If not, name it with --ground."
        return GroundLayers(all_indexes, sentence, despite_names)

    if called_collision:
        yield guess(called_collision | marked_solid, "by name")
    if ground_like or marked_solid:
        yield guess(ground_like | marked_solid, "by name or property")
    if fullest:
        yield guess(set(fullest), "as the fullest tile layer")
        yield guess(set(fullest), "as the fullest tile layer", despite_names=True)
    if ground_like:
        yield guess(ground_like, "by name or property", despite_names=True)


def find_named_layers(source: Source, names: Sequence[str], flag: str) -> set[int]:
    """Return the indexes of the layers that have one of these names, or are in a group that has. Case is ignored."""
    indexes = set()
    for name in names:
        matches = []
        for index, layer in enumerate(source.layers):
            if name.casefold() in map(str.casefold, layer.names):
                matches.append(index)
        if not matches:
            raise _no_layer_error(source, name, flag)
        indexes.update(matches)
    return indexes


def has_element_with(elements: Sequence[Element], words: Words) -> bool:
    """Return whether any of the tiles and objects has one of these words."""
    return any(element.words & words for element in elements)


def _may_be_ground(layer: Layer) -> bool:
    if not layer.elements or layer.words & (vocabulary.SCENERY | vocabulary.MOVING):
        return False
    if layer.marks.ruled_out & vocabulary.COLLISION:
        return has_element_with(layer.elements, vocabulary.SOLID)
    return True


def _no_layer_error(source: Source, name: str, flag: str) -> Refusal:
    layer_names = [layer.name for layer in source.layers]
    hint = f"Give {flag} one of the map's layers."
    suggestion = nearest(name, layer_names)
    if suggestion:
        hint = f'Write {flag} "{suggestion}".'
    found = f'The map has no layer "{name}"'
    return Refusal(Finding(rule="tiled-no-layer", found=found, allowed=", ".join(layer_names), hint=hint))
