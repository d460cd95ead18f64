"""Guesses what each tile and object is. Tiled has no notion of ground, so this goes by common names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from packs.base.findings import Finding, Refusal, nearest
from packs.importers.tiled.source import Form, Layer, Source, Thing, Words


class Role(Enum):
    """The value begins the ids of its blocks."""

    GROUND = "ground"
    LEDGE = "ledge"
    LADDER = "ladder"
    SPIKES = "spikes"
    LAVA = "lava"
    WATER = "water"
    KILL = "kill-zone"
    SPAWN = "spawn"


_NAMED = (
    (Role.KILL, {"kill", "killzone", "death", "deadly"}),
    (Role.SPIKES, {"spike"}),
    (Role.LAVA, {"lava"}),
    (Role.WATER, {"water"}),
    (Role.LADDER, {"ladder", "climbable"}),
)
_COLLISION = {"collision", "collider", "collide", "collidable", "solid"}
_SOLID = _COLLISION | {"static"}
_GROUND = {"ground", "terrain", "platform", "floor", "wall", "level", "world", "main", "oneway", "ledge"}
_ONE_WAY = {"oneway", "jumpthrough", "jumpthru", "passthrough", "semisolid", "floating"}
_SPAWN = {"spawn", "spawnpoint", "respawn", "player", "hero", "start"}
_NOT_A_FIGHTER = {"enemy", "enemie", "monster", "item", "coin", "weapon", "pickup"}
_SCENERY = {"background", "back", "bg", "parallax", "decor", "decoration", "deco", "shading"}
_MOVING = {"moving", "dynamic"}


@dataclass(slots=True)
class Casting:
    things: dict[Role, list[Thing]] = field(default_factory=lambda: {role: [] for role in Role})
    guessed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def cast(source: Source, *, ground: Sequence[str], spawns: Sequence[str]) -> Casting:
    """`ground` and `spawns` name layers, and are guessed when empty."""
    casting = Casting(left_out=list(source.unread))
    ground_layers = _named(source, ground, "--ground") if ground else _guess_ground(source, casting.guessed)
    spawn_layers = _named(source, spawns, "--spawns")
    for index, layer in enumerate(source.layers):
        if index in spawn_layers:
            roles: Sequence[Role | None] = _spawn_layer_roles(layer)
        else:
            roles = list(_roles(layer, is_ground=index in ground_layers, finds_spawns=not spawns))
        for thing, role in zip(layer.things, roles, strict=True):
            if role is not None:
                casting.things[role].append(thing)
        _report(layer, roles, casting, told=index in spawn_layers)
    return casting


def _named(source: Source, names: Sequence[str], flag: str) -> set[int]:
    chosen: set[int] = set()
    for name in names:
        matches = {
            index
            for index, layer in enumerate(source.layers)
            if name.casefold() in map(str.casefold, layer.names)
        }
        if not matches:
            known = [layer.name for layer in source.layers]
            meant = nearest(name, known)
            hint = f'Write {flag} "{meant}".' if meant else f"Give {flag} one of the map's layers."
            found = f'The map has no layer "{name}"'
            raise Refusal(Finding(rule="tiled-no-layer", found=found, allowed=", ".join(known), hint=hint))
        chosen |= matches
    return chosen


def _guess_ground(source: Source, guessed: list[str]) -> set[int]:
    layers = {
        index: layer
        for index, layer in enumerate(source.layers)
        if layer.things and not layer.words & (_SCENERY | _MOVING)
    }
    ledges = {index for index, layer in layers.items() if layer.words & _ONE_WAY}
    fullest = sorted(
        (index for index, layer in layers.items() if layer.is_tiles and not _named_role(layer.words)),
        key=lambda index: -len(layers[index].things),
    )
    for chosen, reason in (
        ({i for i, layer in layers.items() if layer.words & _COLLISION} - ledges, "by name"),
        (
            {i for i, layer in layers.items() if layer.words & _GROUND or _marked(layer)},
            "by name or property",
        ),
        (set(fullest[:1]), "as the fullest tile layer"),
    ):
        if chosen:
            names = ", ".join(f'"{layers[index].name}"' for index in sorted(chosen | ledges))
            guessed.append(f"The ground is {names}, {reason}. If not, name it with --ground.")
            return chosen | ledges
    return set()


def _marked(layer: Layer) -> bool:
    return any(thing.words & _SOLID for thing in layer.things)


def _named_role(words: Words) -> Role | None:
    return next((role for role, names in _NAMED if words & names), None)


def _roles(layer: Layer, *, is_ground: bool, finds_spawns: bool) -> Iterator[Role | None]:
    # A ground layer often holds grass and signs too. Where its solid things are singled out, trust that.
    marked = _marked(layer)
    shaped = 2 * sum(bool(thing.collision) for thing in layer.things) > len(layer.things)
    spawn_named = any(thing.words & _SPAWN for thing in layer.things)
    for thing in layer.things:
        words = thing.words | layer.words
        named = _named_role(thing.words) or _named_role(layer.words)
        spawn_words = thing.words if spawn_named else layer.words
        if (layer.words & _SCENERY and not is_ground) or thing.words & _MOVING:
            yield None
        elif named and thing.whole.form is not Form.POINT:
            yield named
        elif finds_spawns and spawn_words & _SPAWN and not words & _NOT_A_FIGHTER:
            yield Role.SPAWN
        elif not is_ground or thing.whole.form is Form.POINT:
            yield None
        elif words & _ONE_WAY or (thing.whole.form is Form.LINE and "platform" in words):
            yield Role.LEDGE
        else:
            is_solid = bool(thing.words & _SOLID) if marked else bool(thing.collision) or not shaped
            yield Role.GROUND if is_solid else None


def _spawn_layer_roles(layer: Layer) -> list[Role | None]:
    singled_out = any(thing.words & _SPAWN for thing in layer.things)
    return [Role.SPAWN if thing.words & _SPAWN or not singled_out else None for thing in layer.things]


def _report(layer: Layer, roles: Sequence[Role | None], casting: Casting, *, told: bool) -> None:
    def counted(count: int) -> str:
        return f'{count} {"tile" if layer.is_tiles else "object"}{"s" * (count > 1)} of "{layer.name}"'

    for role, count in Counter(roles).items():
        if role is None:
            names = Counter(
                thing.name for thing, role in zip(layer.things, roles, strict=True) if role is None
            )
            examples = ", ".join(name for name, _ in names.most_common(4) if name)
            casting.left_out.append(counted(count) + (f", such as {examples}." if examples else "."))
        elif role is not Role.GROUND and not told:
            casting.guessed.append(f"{counted(count)} became {role.value}, by name or property.")
