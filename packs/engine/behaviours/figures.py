"""What films, skins and taunts are made of.

Most blocks bind three behaviours: a `window` (when), an `anchor` (where) and one that says what happens.
"""

from packs.engine.behaviours.slots import Behaviour, Slot
from packs.engine.specs import ParamType

_WHOLE = 10_000
_WHITE = "#ffffffff"


def _time(default: int | None = None) -> Slot:
    return Slot("quantity", "time", default)


def _length(default: int | None = None) -> Slot:
    return Slot("quantity", "length", default)


def _angle(default: int | None = None) -> Slot:
    return Slot("quantity", "angle", default)


def _plain(default: int | None = None) -> Slot:
    return Slot("quantity", "plain", default)


def _needed(type: ParamType, unit: str | None = None) -> Slot:
    return Slot(type, unit, required=True)


_REFERENCE, _ASSET, _KEYS, _COLOUR = Slot("reference"), Slot("asset"), Slot("keyframes"), Slot("colour")
_LIST, _NO, _ORIGIN = Slot("list", default=()), Slot("bool", default=False), Slot("point", default=(0, 0))

_STAGING = (
    Behaviour(
        "running-time",
        "Sets how long a film or taunt lasts, and where it plays in slow motion.",
        {"length": _needed("quantity", "time"), "slow": _LIST, "label": Slot("enum")},
    ),
    Behaviour(
        "mark", "Names a moment that other blocks are timed from.", {"at": _time(0), "event": Slot("enum")}
    ),
    Behaviour(
        "window",
        "Says when the block's other behaviours act: by the clock, or by what a skin's wearer does.",
        {
            "at": _time(0),
            "after": _REFERENCE,
            "duration": _time(),
            "fadeIn": _time(0),
            "fadeOut": _time(0),
            "during": Slot("enum", default="always"),
            "event": Slot("enum"),
        },
    ),
    Behaviour(
        "anchor",
        "Says where the block's other behaviours act: on a joint, on another block, or on the stage.",
        {"on": _REFERENCE, "joint": _REFERENCE, "offset": _ORIGIN, "turns": _NO, "points": _LIST},
    ),
    Behaviour("stutter", "Holds each picture for some ticks.", {"hold": _needed("quantity", "time")}),
    Behaviour("arena-fit", "Says in which arenas a film plays.", {"arenas": _needed("list")}),
    Behaviour(
        "variant",
        "Declares the gloat: a second version of a taunt, with some blocks added and some dropped.",
        {"adds": _LIST, "drops": _LIST, "fallen": _length()},
    ),
    Behaviour("stacking", "Sets who is drawn over whom.", {"order": _needed("list")}),
)

_ACTING = (
    Behaviour(
        "actor",
        "Puts a figure on the stage.",
        {
            "role": Slot("enum", default="extra"),
            "x": _length(0),
            "facing": Slot("enum", default="right"),
            "pose": _REFERENCE,
            "colour": _COLOUR,
        },
    ),
    Behaviour(
        "motion",
        "Moves a figure by keyed poses, a built-in clip or a take.",
        {
            "actor": _REFERENCE,
            "keys": _KEYS,
            "clip": _REFERENCE,
            "take": _ASSET,
            "from": _time(0),
            "to": _time(),
            "speed": _plain(_WHOLE),
            "repeat": Slot("integer", default=1),
            "travel": _plain(_WHOLE),
            "mirror": _NO,
            "joints": _LIST,
            "weight": _plain(_WHOLE),
            "additive": _NO,
            "blendIn": _time(0),
            "blendOut": _time(),
        },
    ),
    Behaviour(
        "joint-track",
        "Keys one joint over the motions.",
        {"actor": _REFERENCE, "joint": _needed("reference"), "keys": _needed("keyframes"), "additive": _NO},
    ),
    Behaviour(
        "reach",
        "Bends a limb to the block's anchor, or without `touch` only points it there.",
        {
            "actor": _REFERENCE,
            "limb": _needed("reference"),
            "touch": _NO,
            "bend": Slot("enum", default="natural"),
        },
    ),
    Behaviour(
        "settle",
        "Eases a figure out of a pose at the start, and back into it at the end.",
        {"actor": _REFERENCE, "pose": _REFERENCE, "enter": _time(0), "leave": _time(0)},
    ),
    Behaviour("face", "Gives a figure expressions.", {"actor": _REFERENCE, "keys": _KEYS, "colour": _COLOUR}),
    Behaviour(
        "sever",
        "Cuts a limb off and throws it.",
        {
            "actor": _REFERENCE,
            "joint": _needed("reference"),
            "speed": Slot("quantity", "length/s", 0),
            "direction": _angle(0),
            "spin": Slot("quantity", "angle/s", 0),
        },
    ),
    Behaviour(
        "ghost",
        "Raises a see-through copy of a figure.",
        {"actor": _REFERENCE, "pose": _REFERENCE, "rise": _length(0), "colour": _COLOUR, "halo": _NO},
    ),
)

_DRESSING = (
    Behaviour(
        "attachment",
        "Shows a built-in model, shapes or an image at the block's anchor.",
        {
            "model": _REFERENCE,
            "shapes": _LIST,
            "image": _ASSET,
            "size": Slot("point", default=(400, 400)),
            "tip": Slot("point"),
            "colour": _COLOUR,
            "scale": _plain(_WHOLE),
            "angle": _angle(0),
            "moves": _KEYS,
            "spins": _KEYS,
            "layer": Slot("enum", default="front"),
        },
    ),
    Behaviour(
        "flight",
        "Throws an attachment up and catches it.",
        {"prop": _needed("reference"), "height": _length(0), "spin": _angle(0), "catch": _REFERENCE},
    ),
    Behaviour(
        "coat",
        "Colours the skin's item, or one attachment. Later coats go over earlier ones.",
        {
            "target": _REFERENCE,
            "layers": _LIST,
            "outline": _COLOUR,
            "opacity": _plain(_WHOLE),
            "colour": _COLOUR,
            "amount": _plain(_WHOLE),
            "joints": _LIST,
            "pattern": Slot("enum"),
            "spacing": _length(200),
            "share": _plain(_WHOLE // 2),
            "wave": Slot("enum"),
            "period": _time(60),
        },
    ),
    Behaviour(
        "wearable",
        "Says what a skin dresses: the fighter, or a weapon.",
        {"weapon": _REFERENCE, "rarity": Slot("enum")},
    ),
    Behaviour(
        "premium",
        "Gives a skin its own shots, kill burst and icon in the kill feed.",
        {name: Slot("record") for name in ("ammo", "sparks", "burst", "feedIcon")},
    ),
    Behaviour("film-link", "Attaches a pinned film to a skin.", {"film": _REFERENCE}),
)

_EFFECTS = (
    Behaviour(
        "particles",
        "Throws `count` particles over the window, or `rate` of them a second.",
        {
            "count": Slot("integer", default=0),
            "rate": Slot("integer", default=0),
            "life": _time(30),
            "speed": Slot("quantity", "length/s", 2000),
            "direction": _angle(0),
            "spread": _angle(65536),
            "gravity": _plain(0),
            "size": _length(60),
            "shape": Slot("enum", default="dot"),
            "colour": Slot("colour", default=_WHITE),
            "endColour": _COLOUR,
            "settles": _NO,
            "blood": _NO,
        },
    ),
    Behaviour(
        "trail",
        "Draws where the block's anchor has lately been.",
        {
            "life": _time(12),
            "width": _length(80),
            "colour": Slot("colour", default=_WHITE),
            "endColour": _COLOUR,
            "drift": _ORIGIN,
            "flutter": _length(0),
        },
    ),
    Behaviour(
        "radiance",
        "Draws a glow, ring or rays, which may pulse, or grow over the window.",
        {
            "style": Slot("enum", default="ring"),
            "radius": _length(500),
            "width": _length(60),
            "colour": Slot("colour", default=_WHITE),
            "opacity": _plain(_WHOLE),
            "grows": _NO,
            "period": _time(),
        },
    ),
    Behaviour(
        "words",
        "Shows text, bare or in a bubble.",
        {
            "text": _needed("text"),
            "font": _ASSET,
            "size": _length(200),
            "colour": Slot("colour", default=_WHITE),
            "outline": _COLOUR,
            "angle": _angle(0),
            "entrance": Slot("enum", default="pop"),
            "bubble": Slot("enum"),
            "width": _length(),
        },
    ),
    Behaviour(
        "audio",
        "Plays a sound or music, or lowers the music.",
        {"sound": _REFERENCE, "file": _ASSET, "volume": _plain(_WHOLE), "music": _NO, "duck": _plain()},
    ),
)

_FILMING = (
    Behaviour(
        "shot",
        "Frames the stage. The one that began last holds.",
        {"centre": _needed("point"), "width": _needed("quantity", "length"), "roll": _angle(0)},
    ),
    Behaviour(
        "shot-move",
        "Zooms, pans or shakes the shot, or draws it towards the block's anchor.",
        {
            "zoom": _KEYS,
            "pan": _KEYS,
            "follow": _plain(0),
            "lag": _time(0),
            "shake": _length(0),
            "period": _time(4),
        },
    ),
    Behaviour(
        "backdrop",
        "Replaces the arena behind the cast.",
        {
            "sky": _COLOUR,
            "horizon": _COLOUR,
            "ground": _COLOUR,
            "scenery": Slot("enum"),
            "silhouette": _COLOUR,
        },
    ),
    Behaviour(
        "screen",
        "Changes the whole picture: a wash of colour, a grade, bars or speed lines.",
        {
            "colour": _COLOUR,
            "opacity": _plain(0),
            "saturation": _plain(_WHOLE),
            "contrast": _plain(_WHOLE),
            "brightness": _plain(_WHOLE),
            "vignette": _plain(0),
            "bars": _plain(0),
            "lines": Slot("integer", default=0),
            "style": Slot("enum", default="radial"),
        },
    ),
)

BEHAVIOURS: tuple[Behaviour, ...] = (*_STAGING, *_ACTING, *_DRESSING, *_EFFECTS, *_FILMING)
