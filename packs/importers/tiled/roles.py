"""Guesses what each tile and object is. Tiled has no notion of ground, so the guess goes by common names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from packs.base.findings import Finding, Refusal, nearest
from packs.importers.tiled.source import Element, Layer, OutlineKind, Source, Words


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
    Role.KILL: {"kill", "killzone", "death", "deadly"},
    Role.SPIKES: {"spike"},
    Role.LAVA: {"lava"},
    Role.WATER: {"water"},
    Role.LADDER: {"ladder", "climbable"},
}
_COLLISION_WORDS = {"collision", "collider", "collide", "collidable", "solid"}
_SOLID_WORDS = _COLLISION_WORDS | {"static"}
_GROUND_WORDS = {
    "ground",
    "terrain",
    "platform",
    "floor",
    "wall",
    "level",
    "world",
    "main",
    "oneway",
    "ledge",
}
_ONE_WAY_WORDS = {"oneway", "jumpthrough", "jumpthru", "passthrough", "semisolid", "floating"}
_SPAWN_WORDS = {"spawn", "spawnpoint", "respawn", "player", "hero", "start"}
# "enemie" is what `words_in` makes of "enemies".
_NOT_A_FIGHTER_WORDS = {"enemy", "enemie", "monster", "item", "coin", "weapon", "pickup"}
_SCENERY_WORDS = {"background", "back", "bg", "parallax", "decor", "decoration", "deco", "shading"}
_MOVING_WORDS = {"moving", "dynamic"}
_MAX_EXAMPLE_NAMES = 4


@dataclass(slots=True)
class SortedElements:
    """A map's tiles and objects by role, with sentences for the author about what was guessed and left out."""

    by_role: dict[Role, list[Element]]
    guessed: list[str]
    left_out: list[str]


def sort_by_role(source: Source, *, ground: Sequence[str], spawns: Sequence[str]) -> SortedElements:
    """Give each tile and object a role, or leave it out. Raises Refusal for an unknown layer name.

    `ground` and `spawns` name layers. Each is guessed when it is empty.
    """
    result = SortedElements(by_role={role: [] for role in Role}, guessed=[], left_out=list(source.left_out))
    if ground:
        ground_indexes = _find_named_layers(source, ground, "--ground")
    else:
        ground_indexes = _guess_ground_layers(source, result.guessed)
    spawn_indexes = _find_named_layers(source, spawns, "--spawns")
    for index, layer in enumerate(source.layers):
        is_spawn_layer = index in spawn_indexes
        if is_spawn_layer:
            roles = _roles_on_spawn_layer(layer)
        else:
            guesser = _RoleGuesser(layer, is_ground=index in ground_indexes, guess_spawns=not spawns)
            roles = [guesser.guess(element) for element in layer.elements]
        unused = []
        for element, role in zip(layer.elements, roles, strict=True):
            if role is None:
                unused.append(element)
            else:
                result.by_role[role].append(element)
        if unused:
            result.left_out.append(_describe_unused(layer, unused))
        if not is_spawn_layer:
            result.guessed.extend(_describe_guessed_roles(layer, roles))
    return result


def _find_named_layers(source: Source, names: Sequence[str], flag: str) -> set[int]:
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


def _no_layer_error(source: Source, name: str, flag: str) -> Refusal:
    layer_names = [layer.name for layer in source.layers]
    hint = f"Give {flag} one of the map's layers."
    suggestion = nearest(name, layer_names)
    if suggestion:
        hint = f'Write {flag} "{suggestion}".'
    found = f'The map has no layer "{name}"'
    return Refusal(Finding(rule="tiled-no-layer", found=found, allowed=", ".join(layer_names), hint=hint))


def _guess_ground_layers(source: Source, guessed: list[str]) -> set[int]:
    """Return the indexes of the layers that seem to hold the ground, and add a sentence to `guessed`."""
    candidates = {}
    one_way_indexes = set()
    for index, layer in enumerate(source.layers):
        if not layer.elements or layer.words & (_SCENERY_WORDS | _MOVING_WORDS):
            continue
        candidates[index] = layer
        if layer.words & _ONE_WAY_WORDS:
            one_way_indexes.add(index)

    indexes = _find_collision_layers(candidates) - one_way_indexes
    reason = "by name"
    if not indexes:
        indexes = _find_ground_like_layers(candidates)
        reason = "by name or property"
    if not indexes:
        indexes = _find_fullest_tile_layer(candidates)
        reason = "as the fullest tile layer"
    if not indexes:
        return set()

    indexes |= one_way_indexes
    names = ", ".join(f'"{candidates[index].name}"' for index in sorted(indexes))
    guessed.append(f"The ground is {names}, {reason}. If not, name it with --ground.")
    return indexes


def _find_collision_layers(layers: Mapping[int, Layer]) -> set[int]:
    """Return the indexes of the layers that have a name such as "Collision"."""
    indexes = set()
    for index, layer in layers.items():
        if layer.words & _COLLISION_WORDS:
            indexes.add(index)
    return indexes


def _find_ground_like_layers(layers: Mapping[int, Layer]) -> set[int]:
    """Return the indexes of the layers that have a name such as "Ground", or hold something marked as solid."""
    indexes = set()
    for index, layer in layers.items():
        if layer.words & _GROUND_WORDS or _has_element_with(layer, _SOLID_WORDS):
            indexes.add(index)
    return indexes


def _find_fullest_tile_layer(layers: Mapping[int, Layer]) -> set[int]:
    """Return the index of the tile layer with the most tiles and no other role, as a set that may be empty."""
    indexes = []
    for index, layer in layers.items():
        if layer.is_tile_layer and _role_named_by(layer.words) is None:
            indexes.append(index)
    if not indexes:
        return set()
    return {max(indexes, key=lambda index: len(layers[index].elements))}


def _has_element_with(layer: Layer, words: set[str]) -> bool:
    """Return whether any tile or object on the layer has one of these words."""
    return any(element.words & words for element in layer.elements)


def _role_named_by(words: Words) -> Role | None:
    """Return the hazard, liquid or ladder role that the words name, if they name one."""
    for role, role_words in _WORDS_BY_ROLE.items():
        if words & role_words:
            return role
    return None


class _RoleGuesser:
    """Guesses the roles of the tiles and objects on one layer."""

    def __init__(self, layer: Layer, *, is_ground: bool, guess_spawns: bool) -> None:
        self._layer_words = layer.words
        self._is_ground = is_ground
        self._is_scenery = not is_ground and bool(layer.words & _SCENERY_WORDS)
        self._guess_spawns = guess_spawns
        self._has_marked_spawns = _has_element_with(layer, _SPAWN_WORDS)
        self._has_marked_solids = _has_element_with(layer, _SOLID_WORDS)
        with_collision = [element for element in layer.elements if element.collision]
        self._most_have_collision = 2 * len(with_collision) > len(layer.elements)

    def guess(self, element: Element) -> Role | None:
        """Return the element's role, or None if it is left out."""
        if self._is_scenery or element.words & _MOVING_WORDS:
            return None
        is_point = element.outline.kind is OutlineKind.POINT
        named_role = _role_named_by(element.words) or _role_named_by(self._layer_words)
        if named_role is not None and not is_point:
            return named_role
        if self._guess_spawns and self._is_spawn(element):
            return Role.SPAWN
        if not self._is_ground or is_point:
            return None
        if self._is_ledge(element):
            return Role.LEDGE
        if self._is_solid(element):
            return Role.GROUND
        return None

    def _is_spawn(self, element: Element) -> bool:
        """Return whether the element marks a spawn. The layer's name counts only if no element's name does."""
        if (element.words | self._layer_words) & _NOT_A_FIGHTER_WORDS:
            return False
        if self._has_marked_spawns:
            return bool(element.words & _SPAWN_WORDS)
        return bool(self._layer_words & _SPAWN_WORDS)

    def _is_ledge(self, element: Element) -> bool:
        """Return whether fighters can jump up through the element."""
        words = element.words | self._layer_words
        if words & _ONE_WAY_WORDS:
            return True
        return element.outline.kind is OutlineKind.LINE and "platform" in words

    def _is_solid(self, element: Element) -> bool:
        """Return whether an element of a ground layer is solid.

        A ground layer often holds grass and signs too. So if it singles out its solid elements, by a word or by
        collision shapes, only those are solid.
        """
        if self._has_marked_solids:
            return bool(element.words & _SOLID_WORDS)
        if self._most_have_collision:
            return bool(element.collision)
        return True


def _roles_on_spawn_layer(layer: Layer) -> list[Role | None]:
    """Return each element's role on a layer named by --spawns. If none is marked as a spawn, all are spawns."""
    has_marked_spawns = _has_element_with(layer, _SPAWN_WORDS)
    roles: list[Role | None] = []
    for element in layer.elements:
        if element.words & _SPAWN_WORDS or not has_marked_spawns:
            roles.append(Role.SPAWN)
        else:
            roles.append(None)
    return roles


def _describe_unused(layer: Layer, unused: Sequence[Element]) -> str:
    """Return the sentence about a layer's elements that got no role, with their most common names."""
    name_counts = Counter(element.name for element in unused)
    examples = []
    for name, _ in name_counts.most_common(_MAX_EXAMPLE_NAMES):
        if name:
            examples.append(name)
    subject = _describe_count(layer, len(unused))
    if examples:
        return f"{subject}, such as {', '.join(examples)}."
    return f"{subject}."


def _describe_guessed_roles(layer: Layer, roles: Sequence[Role | None]) -> list[str]:
    """Return a sentence for each role, other than ground, that was guessed on a layer."""
    sentences = []
    for role, count in Counter(roles).items():
        if role is not None and role is not Role.GROUND:
            sentences.append(f"{_describe_count(layer, count)} became {role.value}, by name or property.")
    return sentences


def _describe_count(layer: Layer, count: int) -> str:
    """Return words such as `3 tiles of "Ground"`."""
    noun = "object"
    if layer.is_tile_layer:
        noun = "tile"
    if count > 1:
        noun += "s"
    return f'{count} {noun} of "{layer.name}"'
