"""Behaviours of the parts of a map that only look or sound."""

from packs.engine.behaviours.slots import Behaviour, Slot

_FULL = 10_000

BEHAVIOURS: tuple[Behaviour, ...] = (
    Behaviour(
        "setting",
        "Colours a map's sky and ground. Bound more than once, each slot takes its first value.",
        {
            "sky": Slot("colour"),
            "horizon": Slot("colour"),
            "ground": Slot("colour"),
            "trim": Slot("colour"),
            "skyline": Slot("enum"),
            "skylineColour": Slot("colour"),
            "sun": Slot("colour"),
            "sunAcross": Slot("quantity", "plain"),
            "sunHeight": Slot("quantity", "plain"),
            "stars": Slot("quantity", "plain"),
            "clouds": Slot("quantity", "plain"),
            "vignette": Slot("quantity", "plain"),
            "saturation": Slot("quantity", "plain"),
        },
    ),
    Behaviour(
        "decor",
        "Puts what a block draws behind the fighters or in front of them. Wired, it shows only on a signal.",
        {
            "layer": Slot("enum", default="back"),
            "opacity": Slot("quantity", "plain", default=_FULL),
            "parallax": Slot("quantity", "plain", default=0),
        },
        inputs={"show": "level"},
    ),
    Behaviour(
        "mural",
        "Decor that is an image.",
        {
            "image": Slot("asset", required=True),
            "at": Slot("point", required=True),
            "width": Slot("quantity", "length", required=True),
            "height": Slot("quantity", "length"),
            "angle": Slot("quantity", "angle", default=0),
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
            "size": Slot("quantity", "length", default=600),
            "angle": Slot("quantity", "angle", default=0),
            "colour": Slot("colour", default="#ffffffff"),
            "outline": Slot("colour"),
        },
    ),
    Behaviour(
        "lamplight",
        "Decor that is a soft pool of light.",
        {
            "at": Slot("point", required=True),
            "radius": Slot("quantity", "length", required=True),
            "colour": Slot("colour", required=True),
        },
    ),
    Behaviour(
        "ornaments",
        "Decor that is one of the game's stock ornaments, repeated at points.",
        {
            "kind": Slot("enum", required=True),
            "points": Slot("list", required=True),
            "scale": Slot("quantity", "plain", default=_FULL),
            "variety": Slot("quantity", "plain", default=0),
            "colour": Slot("colour"),
        },
    ),
    Behaviour(
        "weather",
        "Decor that is particles, all over the view.",
        {
            "kind": Slot("enum", required=True),
            "density": Slot("quantity", "plain", default=_FULL // 2),
            "wind": Slot("quantity", "length/s", default=0),
            "speed": Slot("quantity", "plain", default=_FULL),
            "colour": Slot("colour"),
        },
    ),
    Behaviour(
        "viewpoint",
        "Points the camera: at `centre` if there is one, otherwise at the player's fighter.",
        {
            "within": Slot("record"),
            "height": Slot("quantity", "length", default=9_000),
            "centre": Slot("point"),
            "lift": Slot("quantity", "length", default=1_500),
            "lookAhead": Slot("quantity", "length", default=1_500),
            "lag": Slot("quantity", "time", default=24),
        },
    ),
)
