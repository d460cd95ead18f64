"""The behaviours that change how a map looks or sounds, and never how it plays."""

from packs.base.units import PLAIN_ONE, TURN
from packs.engine.behaviours.slots import Behaviour, Slot, angle, choice, flag, length, plain, speed, time

_ORNAMENTS = (
    *("tree", "pine", "bush", "grass", "rock", "crystal", "mushroom"),
    *("torch", "lamp", "banner", "pillar", "fence", "chain"),
)
# How an image fills an area, and which part of it shows.
_IMAGE_FILL = {
    "fit": choice("stretch", "repeat", default="stretch"),
    "nineSlice": Slot("record"),
    "pixelsPerMetre": Slot("integer", default=32),
    "sheet": Slot("record"),
    "frames": Slot("list"),
    "frameTime": time(6),
    "pixelated": flag(),
}

BEHAVIOURS: tuple[Behaviour, ...] = (
    Behaviour(
        "setting",
        "Colours a map's sky and ground. Bound more than once, each slot takes its first value.",
        {
            "sky": Slot("colour"),
            "horizon": Slot("colour"),
            "ground": Slot("colour"),
            "trim": Slot("colour"),
            "skyline": choice("none", "mountains", "hills", "forest", "city", "cave"),
            "skylineColour": Slot("colour"),
            "sun": Slot("colour"),
            "sunAcross": plain(),
            "sunHeight": plain(),
            "stars": plain(),
            "clouds": plain(),
            "vignette": plain(),
            "saturation": plain(),
        },
    ),
    Behaviour(
        "decor",
        "Puts what a block draws behind the fighters or in front of them. Wired, it shows only on a signal. "
        "It rides `on` a part, if it names one.",
        {
            "layer": choice("back", "front", "middle", default="back"),
            "opacity": plain(PLAIN_ONE),
            "parallax": plain(0),
            "on": Slot("reference"),
        },
        inputs={"show": "level"},
    ),
    Behaviour(
        "mural",
        "Decor that is an image.",
        {
            "image": Slot("asset", required=True),
            "at": Slot("point", required=True),
            "width": length(required=True),
            "height": length(),
            "angle": angle(0),
            "tint": Slot("colour"),
            **_IMAGE_FILL,
            "mirrored": flag(),
        },
    ),
    Behaviour(
        "tiling",
        "Decor that is a grid of tiles from a tile sheet. It adds to its block's cost by the tiles in one view.",
        {
            "image": Slot("asset", required=True),
            "sheet": Slot("record", required=True),
            "at": Slot("point", required=True),
            "rows": Slot("list", required=True),
            "tile": length(1_000),
            "tileHeight": length(),
            "animations": Slot("list", default=()),
            "tint": Slot("colour"),
            "pixelated": flag(),
        },
    ),
    Behaviour(
        "circle",
        "Decor that is a disc or a ring, or the part of one between two angles.",
        {
            "at": Slot("point", required=True),
            "radius": length(required=True),
            "thickness": length(),
            "from": angle(0),
            "to": angle(TURN),
            "colour": Slot("colour", required=True),
        },
    ),
    Behaviour(
        "texture",
        "Paints `parts` with an image, in place of their own look.",
        {
            "parts": Slot("list", required=True),
            "image": Slot("asset", required=True),
            **_IMAGE_FILL,
            "tint": Slot("colour"),
        },
    ),
    Behaviour(
        "panel",
        "Decor that is a filled polygon.",
        {
            "points": Slot("list", required=True),
            "colour": Slot("colour", required=True),
            "bottomColour": Slot("colour"),
        },
    ),
    Behaviour(
        "sign",
        "Decor that is text.",
        {
            "text": Slot("text", required=True),
            "font": Slot("asset"),
            "at": Slot("point", required=True),
            "size": length(600),
            "angle": angle(0),
            "colour": Slot("colour", default="#ffffffff"),
            "outline": Slot("colour"),
        },
    ),
    Behaviour(
        "lamplight",
        "Decor that is a soft pool of light.",
        {
            "at": Slot("point", required=True),
            "radius": length(required=True),
            "colour": Slot("colour", required=True),
        },
    ),
    Behaviour(
        "ornaments",
        "Decor that is one of the game's stock ornaments, repeated at points.",
        {
            "kind": choice(*_ORNAMENTS, required=True, cosmetic=True),
            "points": Slot("list", required=True),
            "scale": plain(PLAIN_ONE),
            "variety": plain(0),
            "colour": Slot("colour"),
        },
    ),
    Behaviour(
        "weather",
        "Decor that is particles, all over the view.",
        {
            "kind": choice("rain", "snow", "embers", "leaves", "dust", "fog", required=True, cosmetic=True),
            "density": plain(PLAIN_ONE // 2),
            "wind": speed(0),
            "speed": plain(PLAIN_ONE),
            "colour": Slot("colour"),
        },
    ),
    Behaviour(
        "viewpoint",
        "Points the camera: at `centre` if there is one, otherwise at the player's fighter.",
        {
            "within": Slot("record"),
            "height": length(9_000),
            "centre": Slot("point"),
            "lift": length(1_500),
            "lookAhead": length(1_500),
            "lag": time(24),
        },
    ),
)
