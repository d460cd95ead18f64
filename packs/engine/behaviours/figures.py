"""The behaviours of films, skins and taunts.

Most blocks bind three behaviours: a `window` (when), an `anchor` (where) and one that says what happens.
"""

from packs.base.units import PLAIN_ONE, TURN
from packs.engine.behaviours.slots import Behaviour, Slot, angle, choice, flag, length, plain, speed, time

_WHITE = "#ffffffff"
_PARTICLE_SHAPES = ("dot", "spark", "star", "heart", "square", "smoke", "ring", "note", "drop")

_REFERENCE = Slot("reference")
_ASSET = Slot("asset")
_KEYFRAMES = Slot("keyframes")
_COLOUR = Slot("colour")
_LIST = Slot("list", default=())
_OFFSET = Slot("point", default=(0, 0))

_TIME_AND_PLACE = (
    Behaviour(
        "running-time",
        "Sets how long a film or taunt lasts, and where it plays in slow motion.",
        {
            "length": time(required=True),
            "slow": _LIST,
            "label": choice("taunt", "emote", "victory", cosmetic=True),
        },
    ),
    Behaviour(
        "mark",
        "Names a moment that other blocks are timed from.",
        {"at": time(0), "event": choice("beat", "hit", "kill")},
    ),
    Behaviour(
        "window",
        "Says when the block's other behaviours act: by the clock, or by what a skin's wearer does.",
        {
            "at": time(0),
            "after": _REFERENCE,
            "duration": time(),
            "fadeIn": time(0),
            "fadeOut": time(0),
            "during": choice("always", "idle", "running", "jumping", "attacking", default="always"),
            "event": choice("jump", "land", "attack", "kill"),
        },
    ),
    Behaviour(
        "anchor",
        "Says where the block's other behaviours act: on a joint, on another block, or on the stage.",
        {"on": _REFERENCE, "joint": _REFERENCE, "offset": _OFFSET, "turns": flag(), "points": _LIST},
    ),
    Behaviour("stutter", "Holds each picture for some ticks.", {"hold": time(required=True)}),
    Behaviour("arena-fit", "Says in which arenas a film plays.", {"arenas": Slot("list", required=True)}),
    Behaviour(
        "variant",
        "Declares the gloat: a second version of a taunt, with some blocks added and some dropped.",
        {"adds": _LIST, "drops": _LIST, "fallen": length()},
    ),
    Behaviour("stacking", "Sets who is drawn over whom.", {"order": Slot("list", required=True)}),
)

_BODY_MOTION = (
    Behaviour(
        "actor",
        "Puts a figure on the stage.",
        {
            "role": choice("killer", "victim", "extra", default="extra"),
            "x": length(0),
            "facing": choice("right", "left", default="right"),
            "pose": _REFERENCE,
            "colour": _COLOUR,
            "exit": _REFERENCE,
        },
    ),
    Behaviour(
        "motion",
        "Moves a figure by keyed poses, a built-in clip or a take.",
        {
            "actor": _REFERENCE,
            "keys": _KEYFRAMES,
            "clip": _REFERENCE,
            "take": _ASSET,
            "from": time(0),
            "to": time(),
            "speed": plain(PLAIN_ONE),
            "repeat": Slot("integer", default=1),
            "travel": plain(PLAIN_ONE),
            "mirror": flag(),
            "joints": _LIST,
            "weight": plain(PLAIN_ONE),
            "additive": flag(),
            "blendIn": time(0),
            "blendOut": time(),
        },
    ),
    Behaviour(
        "joint-track",
        "Keys one joint over the motions.",
        {
            "actor": _REFERENCE,
            "joint": Slot("reference", required=True),
            "keys": Slot("keyframes", required=True),
            "additive": flag(),
        },
    ),
    Behaviour(
        "reach",
        "Bends a limb to the block's anchor, or without `touch` only points it there.",
        {
            "actor": _REFERENCE,
            "limb": Slot("reference", required=True),
            "touch": flag(),
            "bend": choice("natural", "reversed", default="natural"),
        },
    ),
    Behaviour(
        "settle",
        "Eases a figure out of a pose at the start, and back into it at the end.",
        {"actor": _REFERENCE, "pose": _REFERENCE, "enter": time(0), "leave": time(0)},
    ),
    Behaviour(
        "face",
        "Gives a figure expressions.",
        {"actor": _REFERENCE, "keys": Slot("keyframes", cosmetic=True), "colour": _COLOUR},
    ),
    Behaviour(
        "sever",
        "Cuts a limb off and throws it.",
        {
            "actor": _REFERENCE,
            "joint": Slot("reference", required=True),
            "speed": speed(0),
            "direction": angle(0),
            "spin": Slot("quantity", "angle/s", 0),
        },
    ),
    Behaviour(
        "ghost",
        "Raises a see-through copy of a figure.",
        {"actor": _REFERENCE, "pose": _REFERENCE, "rise": length(0), "colour": _COLOUR, "halo": flag()},
    ),
)

_PROPS_AND_MATERIALS = (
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
            "scale": plain(PLAIN_ONE),
            "angle": angle(0),
            "moves": _KEYFRAMES,
            "spins": _KEYFRAMES,
            "layer": choice("front", "behind", default="front"),
        },
    ),
    Behaviour(
        "flight",
        "Throws an attachment up and catches it.",
        {
            "prop": Slot("reference", required=True),
            "height": length(0),
            "spin": angle(0),
            "catch": _REFERENCE,
        },
    ),
    Behaviour(
        "coat",
        "Colours the skin's item, or one attachment. Later coats go over earlier ones.",
        {
            "target": _REFERENCE,
            "layers": _LIST,
            "outline": _COLOUR,
            "opacity": plain(PLAIN_ONE),
            "colour": _COLOUR,
            "amount": plain(PLAIN_ONE),
            "joints": _LIST,
            "pattern": choice("stripes", "gradient", "speckle", cosmetic=True),
            "spacing": length(200),
            "share": plain(PLAIN_ONE // 2),
            "wave": choice("pulse", "sweep", "rainbow"),
            "period": time(60),
        },
    ),
    Behaviour(
        "wearable",
        "Says what a skin dresses: the fighter, or a weapon.",
        {"weapon": _REFERENCE, "rarity": choice("common", "rare", "epic", "legendary", cosmetic=True)},
    ),
    Behaviour(
        "premium",
        "Gives a skin its own shots, kill burst and icon in the kill feed.",
        {name: Slot("record", cosmetic=True) for name in ("ammo", "sparks", "burst", "feedIcon")},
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
            "life": time(30),
            "speed": speed(2000),
            "direction": angle(0),
            "spread": angle(TURN),
            "gravity": plain(0),
            "size": length(60),
            "shape": choice(*_PARTICLE_SHAPES, default="dot", cosmetic=True),
            "colour": Slot("colour", default=_WHITE),
            "endColour": _COLOUR,
            "settles": flag(),
            "blood": flag(),
        },
    ),
    Behaviour(
        "trail",
        "Draws where the block's anchor has lately been.",
        {
            "life": time(12),
            "width": length(80),
            "colour": Slot("colour", default=_WHITE),
            "endColour": _COLOUR,
            "drift": _OFFSET,
            "flutter": length(0),
        },
    ),
    Behaviour(
        "radiance",
        "Draws a glow, ring or rays, which may pulse, or grow over the window.",
        {
            "style": choice("ring", "glow", "rays", default="ring"),
            "radius": length(500),
            "width": length(60),
            "colour": Slot("colour", default=_WHITE),
            "opacity": plain(PLAIN_ONE),
            "grows": flag(),
            "period": time(),
        },
    ),
    Behaviour(
        "words",
        "Shows text, bare or in a bubble.",
        {
            "text": Slot("text", required=True),
            "font": _ASSET,
            "size": length(200),
            "colour": Slot("colour", default=_WHITE),
            "outline": _COLOUR,
            "angle": angle(0),
            "entrance": choice("pop", "rise", "type", "none", default="pop", cosmetic=True),
            "bubble": choice("speech", "thought", "shout", cosmetic=True),
            "width": length(),
        },
    ),
    Behaviour(
        "audio",
        "Plays a sound or music, or lowers the music.",
        {
            "sound": _REFERENCE,
            "file": _ASSET,
            "volume": plain(PLAIN_ONE),
            "music": flag(),
            "duck": plain(),
            "range": length(),
        },
    ),
)

_CAMERA = (
    Behaviour(
        "shot",
        "Frames the stage. The one that began last holds.",
        {"centre": Slot("point", required=True), "width": length(required=True), "roll": angle(0)},
    ),
    Behaviour(
        "shot-move",
        "Zooms, pans or shakes the shot, or draws it towards the block's anchor.",
        {
            "zoom": _KEYFRAMES,
            "pan": _KEYFRAMES,
            "follow": plain(0),
            "lag": time(0),
            "shake": length(0),
            "period": time(4),
        },
    ),
    Behaviour(
        "backdrop",
        "Replaces the arena behind the cast.",
        {
            "sky": _COLOUR,
            "horizon": _COLOUR,
            "ground": _COLOUR,
            "scenery": choice("none", "sun", "moon", "city", "mesas", "bamboo", cosmetic=True),
            "silhouette": _COLOUR,
        },
    ),
    Behaviour(
        "screen",
        "Changes the whole picture: a wash of colour, a grade, bars or speed lines.",
        {
            "colour": _COLOUR,
            "opacity": plain(0),
            "saturation": plain(PLAIN_ONE),
            "contrast": plain(PLAIN_ONE),
            "brightness": plain(PLAIN_ONE),
            "vignette": plain(0),
            "bars": plain(0),
            "lines": Slot("integer", default=0),
            "style": choice("radial", "horizontal", default="radial", cosmetic=True),
        },
    ),
)

BEHAVIOURS: tuple[Behaviour, ...] = (
    *_TIME_AND_PLACE,
    *_BODY_MOTION,
    *_PROPS_AND_MATERIALS,
    *_EFFECTS,
    *_CAMERA,
)
