"""Guesses what each tile and object is. Tiled has no notion of ground, so the guess goes by common names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

from packs.importers.tiled import vocabulary
from packs.importers.tiled.ground_layers import (
    GroundLayers,
    find_named_layers,
    has_element_with,
    list_ground_choices,
)
from packs.importers.tiled.source import Element, Layer, OutlineKind, Source
from packs.importers.tiled.vocabulary import Words, words_in


class Role(Enum):
    """What a tile or an object becomes in the map. The ids of its blocks begin with the value."""

    GROUND = "ground"
    LEDGE = "ledge"
    LADDER = "ladder"
    SPIKES = "spikes"
    LAVA = "lava"
    WATER = "water"
    KILL = "kill-zone"
    SPAWN = "spawn"


# These roles are known by a word alone, on any layer that is not scenery. The first that matches is taken.
_WORDS_BY_ROLE = {
    Role.SPIKES: vocabulary.SPIKES,
    Role.LAVA: vocabulary.LAVA,
    Role.KILL: vocabulary.KILL,
    Role.WATER: vocabulary.WATER,
    Role.LADDER: vocabulary.LADDER,
}


@dataclass(frozen=True, slots=True)
class Roles:
    """The roles of a map's tiles and objects. One that has no role is left out."""

    by_element: dict[Element, Role]
    ground_layers: GroundLayers
    # The indexes of the layers that --spawns names.
    spawn_layers: set[int]

    def having(self, *roles: Role) -> list[Element]:
        """Return the elements that have one of these roles, in the map's order."""
        return [element for element, role in self.by_element.items() if role in roles]


def guess_roles(
    source: Source, *, ground: Sequence[str], spawns: Sequence[str], taken: Collection[Element]
) -> Roles:
    """Give roles to the tiles and objects, except those that are `taken`. Raises Refusal for an unknown layer.

    `ground` and `spawns` name layers. Each is guessed when it is empty.
    """
    spawn_layers = find_named_layers(source, spawns, "--spawns")
    for ground_layers in list_ground_choices(source, ground):
        roles = _assign_roles(source, ground_layers, spawn_layers, ground, taken)
        if roles.having(Role.GROUND, Role.LEDGE):
            return roles
    return _assign_roles(source, GroundLayers(set()), spawn_layers, ground, taken)


def _assign_roles(
    source: Source,
    ground_layers: GroundLayers,
    spawn_layers: set[int],
    ground_names: Sequence[str],
    taken: Collection[Element],
) -> Roles:
    """Return the roles that follow from one choice of ground layers."""
    by_element: dict[Element, Role] = {}
    for index, layer in enumerate(source.layers):
        elements = [element for element in layer.elements if element not in taken and not element.is_text]
        if index in spawn_layers:
            by_element |= dict.fromkeys(_find_spawns_on_spawn_layer(elements), Role.SPAWN)
            continue
        is_ground = index in ground_layers.indexes
        layer_words = layer.words
        if is_ground and ground_layers.despite_names:
            layer_words &= vocabulary.ONE_WAY | vocabulary.GROUND
        elif is_ground and _is_surely_ground(layer, ground_names):
            layer_words -= vocabulary.SPAWN
        guesser = _RoleGuesser(elements, layer_words, is_ground=is_ground, guess_spawns=not spawn_layers)
        for element in elements:
            role = guesser.guess(element)
            if role is not None:
                by_element[element] = role
    return Roles(by_element, ground_layers, spawn_layers)


def _is_surely_ground(layer: Layer, ground_names: Sequence[str]) -> bool:
    """Return whether a ground layer is one by its own right, so that "Player" in its name marks no spawns."""
    if layer.words & vocabulary.COLLISION or layer.name.casefold() in map(str.casefold, ground_names):
        return True
    return layer.is_tile_layer and bool(words_in([layer.name]) & vocabulary.GROUND)


def _role_named_by(words: Words) -> Role | None:
    """Return the hazard, liquid or ladder role that the words name, if they name one."""
    for role, role_words in _WORDS_BY_ROLE.items():
        if words & role_words:
            return role
    return None


class _RoleGuesser:
    """Guesses the roles of the tiles and objects on one layer."""

    def __init__(
        self, elements: Sequence[Element], layer_words: Words, *, is_ground: bool, guess_spawns: bool
    ) -> None:
        self._layer_words = layer_words
        self._is_ground = is_ground
        self._is_scenery = not is_ground and bool(layer_words & vocabulary.SCENERY)
        self._guess_spawns = guess_spawns
        self._has_marked_spawns = has_element_with(elements, vocabulary.SPAWN)
        self._has_marked_solids = has_element_with(elements, vocabulary.SOLID)
        with_collision = [element for element in elements if element.collision]
        self._most_have_collision = 2 * len(with_collision) > len(elements)

    def guess(self, element: Element) -> Role | None:
        """Return the element's role, or None if it is left out."""
        if self._is_scenery or element.words & vocabulary.MOVING:
            return None
        layer_words = self._layer_words - element.marks.ruled_out
        is_point = element.outline.kind is OutlineKind.POINT
        named_role = _role_named_by(element.words) or _role_named_by(layer_words)
        if named_role is not None and not is_point:
            return named_role
        if self._guess_spawns and self._is_spawn(element.words, layer_words):
            return Role.SPAWN
        if not self._is_ground or is_point:
            return None
        # Many games mark a ledge as one-way and not solid.
        if element.words & vocabulary.ONE_WAY:
            return Role.LEDGE
        if element.marks.ruled_out & vocabulary.COLLISION:
            return None
        if layer_words & vocabulary.ONE_WAY or _is_platform_line(element, layer_words):
            return Role.LEDGE
        if self._is_solid(element):
            return Role.GROUND
        return None

    def _is_spawn(self, words: Words, layer_words: Words) -> bool:
        """Return whether an element marks a spawn. The layer's name counts only if no element's name does."""
        if (words | layer_words) & vocabulary.NOT_A_FIGHTER:
            return False
        if self._has_marked_spawns:
            return bool(words & vocabulary.SPAWN)
        return bool(layer_words & vocabulary.SPAWN)

    def _is_solid(self, element: Element) -> bool:
        """Return whether an element of a ground layer is solid.

        A ground layer often holds grass and signs too. So if it singles out its solid elements, by a word or by
        collision shapes, only those are solid.
        """
        if self._has_marked_solids:
            return bool(element.words & vocabulary.SOLID)
        if self._most_have_collision:
            return bool(element.collision)
        return True


def _is_platform_line(element: Element, layer_words: Words) -> bool:
    if element.outline.kind is not OutlineKind.LINE or element.marks.ruled_out & vocabulary.ONE_WAY:
        return False
    return "platform" in element.words | layer_words


def _find_spawns_on_spawn_layer(elements: Sequence[Element]) -> list[Element]:
    """Return the spawns on a layer that --spawns names. If none is marked as a spawn, all are spawns."""
    allowed = [element for element in elements if not element.marks.ruled_out & vocabulary.SPAWN]
    marked = [element for element in allowed if element.words & vocabulary.SPAWN]
    fighters = [element for element in marked if not element.words & vocabulary.NOT_A_FIGHTER]
    return fighters or marked or allowed
