"""The behaviours that change play on a map.

A block's behaviours form a chain. `power` says whether the block runs. `cycle` divides that time into off, warning
and on. While the block is on, a motion moves its `shape`, and an effect acts on the fighters who touch it.
"""

from packs.base.units import PLAIN_ONE
from packs.engine.behaviours.slots import Behaviour, Slot, angle, choice, flag, length, plain, speed, time

_EDGES = ("x0", "y0", "x1", "y1")
_SHAPE_STYLES = (
    *("ground", "platform", "door", "belt", "bumper", "crate", "barrel", "rock"),
    *("ladder", "rope", "net", "zipline", "water", "acid", "lava"),
    *("kill", "fire", "ball", "wind", "magnet", "laser", "saw", "crusher", "spikes", "boulder"),
    *("portal", "field", "spawner", "zone", "plate", "switch"),
)

_LAYOUT = (
    Behaviour(
        "frame",
        "The edges of the map. A fighter who leaves it dies.",
        {**dict.fromkeys(_EDGES, length(required=True)), "size": choice("small", "medium", "large")},
    ),
    Behaviour(
        "spawn",
        "Where fighters enter the match.",
        {"points": Slot("list", required=True)},
    ),
    Behaviour(
        "shape",
        "Where a part is and how it is drawn. Bind one form: a box (x0 y0 x1 y1, slope, beams, rim), a post (x y0 y1 "
        "width), a thing that stands (at width height), a disc (at radius), a bar (start end thickness), "
        "a line (line thickness), a polygon (outline) or a grid (at rows tile).",
        {
            **dict.fromkeys((*_EDGES, "x", "width", "height", "radius", "tile"), length()),
            **dict.fromkeys(("at", "start", "end"), Slot("point")),
            **dict.fromkeys(("line", "outline", "rows"), Slot("list")),
            "thickness": length(100),
            "slope": choice("flat", "rising", "falling", default="flat"),
            "beams": Slot("integer", default=1),
            "rim": flag(),
            "style": choice(*_SHAPE_STYLES, default="ground"),
            "material": choice(
                "stone", "metal", "wood", "grass", "sand", "ice", "glass", default="stone", cosmetic=True
            ),
            "colour": Slot("colour"),
        },
    ),
)

_TIMING = (
    Behaviour(
        "power",
        "Runs or stops the part. It follows a wire to `on`, and changes over at a pulse on `flip`.",
        {"startsOn": flag(True)},
        inputs={"on": "level", "flip": "pulse"},
    ),
    Behaviour(
        "cycle",
        "While powered: waits `delay`, rests for `off`, of which the last `warn` is a warning, then is on "
        "for `on`, and repeats. Without `on` it stays on.",
        {"on": time(), "off": time(0), "warn": time(0), "delay": time(0)},
        outputs={"active": "level", "warning": "level"},
    ),
    Behaviour(
        "schedule",
        "Fires `cues` ({at, name, for, phase}) as its clock passes them, starting over at `repeat`.",
        {"cues": Slot("list", required=True), "repeat": time()},
        inputs={"restart": "pulse"},
    ),
    Behaviour(
        "occasion",
        "Happens at `at`, again `every` so often, or on a pulse, by `chance`: warns, then lasts a while.",
        {
            "at": time(),
            "every": time(),
            "lasts": time(60),
            "warn": time(0),
            "chance": plain(PLAIN_ONE),
            "text": Slot("text", default=""),
        },
        inputs={"trigger": "pulse"},
        outputs={"active": "level", "warning": "level", "started": "pulse", "ended": "pulse"},
    ),
    Behaviour(
        "ending",
        "Begins at `at`, or when `begin` first turns on. From then on the map is not meant to be playable.",
        {"at": time()},
        inputs={"begin": "level"},
        outputs={"begun": "level"},
    ),
)

_MOTIONS = (
    Behaviour(
        "direction",
        "While `reverse` is on, the part's path, spin or belt runs backwards.",
        {},
        inputs={"reverse": "level"},
    ),
    Behaviour(
        "path",
        "While on, travels through offsets from where it is drawn: `back-and-forth`, in a `loop` or `once`.",
        {
            "path": Slot("list", default=()),
            "speed": speed(2000),
            "pause": time(0),
            "repeat": choice("back-and-forth", "loop", "once", default="back-and-forth"),
        },
        outputs={"arrived": "pulse"},
    ),
    Behaviour(
        "spin",
        "While on, turns about `pivot` (by default its middle), anticlockwise if the speed is positive.",
        {"pivot": Slot("point"), "speed": Slot("quantity", "angle/s", 0), "angle": angle(0)},
    ),
    Behaviour(
        "swing",
        "While on, swings `arc` to either side of where it is drawn, about `pivot`.",
        {"pivot": Slot("point", required=True), "arc": angle(0), "period": time(180), "offset": time(0)},
    ),
    Behaviour(
        "tilt",
        "Leans about its middle, up to `limit`, toward the side on which fighters stand.",
        {"limit": angle(0), "speed": Slot("quantity", "angle/s", 8192)},
    ),
    Behaviour(
        "slide",
        "Moves by `by` and turns by `turn` about `pivot` while on, and goes back while off. With neither, "
        "it moves up by its own height.",
        {"by": Slot("point"), "turn": angle(0), "pivot": Slot("point"), "time": time(30), "back": time()},
        outputs={"out": "level", "home": "level"},
    ),
    Behaviour(
        "rise",
        "While powered, waits `delay`, warns, and raises its top to `to`. With `hold` it then ebbs again.",
        {
            "to": length(required=True),
            "speed": speed(250),
            "delay": time(0),
            "warn": time(0),
            "hold": time(),
        },
        outputs={"full": "level", "warning": "level"},
    ),
    Behaviour(
        "drop",
        "Each time it turns on, falls until it meets the ground, where it is spent.",
        {"speed": speed(8000)},
        outputs={"landed": "pulse"},
    ),
)

_EFFECTS = (
    Behaviour(
        "body",
        "Blocks fighters and bears them. `belt` carries them along; one that `vanishes` is gone while on.",
        {"oneWay": flag(), "belt": speed(0), "vanishes": flag()},
    ),
    Behaviour(
        "break",
        "Breaks once it has lost its `health` to blows, or `after` a fighter steps on it. It may `respawn`. "
        "A pulse on `break` breaks it after a warning of `warn`.",
        {"health": Slot("integer"), "after": time(), "respawn": time(), "warn": time(0)},
        inputs={"break": "pulse"},
        outputs={"broken": "level", "broke": "pulse"},
    ),
    Behaviour(
        "climb",
        "Fighters inside it move at `speed`, and can jump out. It leads through floors up to `hatch` thick.",
        {"speed": speed(3000), "swim": flag(), "hatch": length(0)},
    ),
    Behaviour(
        "hazard",
        "While on, kills fighters who touch it, or takes `damage` a second from their health.",
        {"damage": Slot("integer")},
        outputs={"hit": "pulse"},
    ),
    Behaviour(
        "force",
        "While on, carries fighters by `pushX` and `pushY`, draws them to its middle by `pull`, and scales "
        "`gravity`. One that is a `hazard` goes when hazards are off.",
        {
            **dict.fromkeys(("pushX", "pushY", "pull"), speed(0)),
            "gravity": plain(PLAIN_ONE),
            "hazard": flag(),
        },
    ),
    Behaviour(
        "launch",
        "Throws a fighter who steps on it up by `height`, drifting sideways by `pushX`.",
        {"height": length(required=True), "pushX": speed(0)},
        outputs={"used": "pulse"},
    ),
    Behaviour(
        "teleport",
        "While on, takes a fighter who chooses to enter to `to`: at once, or along its bar at `speed`.",
        {"to": Slot("point", required=True), "speed": speed(), "cooldown": time(0)},
        outputs={"used": "pulse"},
    ),
    Behaviour(
        "sensor",
        "Feels fighters. In mode `presence` it is on while `needs` of them touch it; a `toggle`, `button` "
        "or `once` is pressed by hand. It stays on for `hold` afterwards.",
        {
            "mode": choice("presence", "toggle", "button", "once", default="presence"),
            "needs": Slot("integer", default=1),
            "hold": time(0),
            "startsOn": flag(),
        },
        outputs={"on": "level", "began": "pulse", "ended": "pulse", "count": "number"},
    ),
    Behaviour(
        "supply",
        "While powered, offers one of `items` after `first`, and another `every` so long after it is taken.",
        {"items": Slot("list", required=True), "first": time(0), "every": time(600)},
        outputs={"ready": "level", "taken": "pulse"},
    ),
)

BEHAVIOURS: tuple[Behaviour, ...] = (*_LAYOUT, *_TIMING, *_MOTIONS, *_EFFECTS)
