"""A scene for each move of the fighter."""

from tests.support.maps import block, ladder, ledge, solid, spawns
from tests.traces.scene import scene

MOVES = {
    "run-and-jump": scene("0 right;5 right+jump;15 right;52 none;54 jump", 70),
    "kerb-wall-and-ceiling": scene(
        "0 right;30 right+jump",
        60,
        solid("kerb", 0.7, 0, 4, 0.25),
        solid("wall", 2.533, 0, 3, 5),
        solid("roof", 0, 2.9, 3, 3.3),
    ),
    "slopes": scene(
        "0 right;50 right+jump",
        110,
        solid("up", 0.5, 0, 2.003, 0.7, slope="rising"),
        solid("down", 2.003, 0, 3.7, 0.7, slope="falling"),
        solid("steep", 5, 0, 7.1, 4.9, slope="rising"),
    ),
    "sloping-ledge": scene(
        "0 jump;46 right;75 down",
        95,
        block("hill", "terrain", kind="line", oneWay=True, points=[(0.4, 0.1), (3.1, 3.2), (3.1, 4)]),
    ),
    # It meets the slope one millimetre too low to be caught by it.
    "steep-ledge": scene(
        "0 right",
        14,
        block("wind", "field", -1, 0, 3, 4, pushX="0.18m/s"),
        solid("ramp", 0.3, 0, 2.3, 3.9, slope="rising", oneWay=True),
        spawns((0, 0.885)),
    ),
    "late-jump-and-fall": scene("0 right;15 right+jump;40 none", 150, solid("floor", -1, -1, 1, 0)),
    "ledge-drop": scene("0 none;3 down+jump;8 right", 30, ledge("shelf", -1, 1, 1), spawns((0, 1))),
    "ladder-and-hatch": scene(
        "0 up;65 down;130 up;140 right+jump",
        150,
        ladder("ladder", 0.213, 0, 2.6),
        solid("deck", -2, 2.2, 2, 2.6),
        block("ram", "mover", at=(-9, 1.2), path=[(9, 0)], speed="3.3m/s", oneWay=False),
    ),
    "net": scene(
        "0 up+right;25 down+left", 55, block("net", "traverse", -1, 0, 3, 3, kind="net", speed="2.03m/s")
    ),
    "swim": scene(
        "0 right+up;30 down;50 up;75 jump",
        90,
        block("pool", "liquid", -3, 0, 6, 2.001, kind="acid", current="-1.01m/s", damage=7),
    ),
    "ice-and-belt": scene(
        "0 right;35 none;50 set:belt.reverse:on",
        70,
        solid("floor", -1, -1, 0.7, 0, material="ice"),
        block("belt", "belt", 0.7, -1, 6, 0, speed="1.37m/s"),
    ),
    "fields": scene(
        "0 right;4 right+jump;70 down",
        90,
        block("light", "field", -1, 0, 1.5, 6, gravity="73%", pushX="-0.77m/s", pushY="0.4m/s"),
        block("draught", "field", 2.5, 0, 4, 8.5, pushY="9.1m/s"),
        block("magnet", "hazard", kind="magnet", at=(5.003, 7), radius=1.7, pull="2.3m/s", warn="0s"),
    ),
    "bumper": scene(
        "0 right;14 none",
        70,
        block("bumper", "bumper", at=(1, 0), width=0.801, height=1.7, pushX="2.03m/s"),
        block("heavy", "field", 0, 0, 2, 2, gravity="131%"),
    ),
    # Its rise is just short of a whole number of ticks.
    "low-bumper": scene("0 none", 25, block("bumper", "bumper", at=(0, 0), height=1.665)),
    "portal": scene(
        "0 use;6 none;8 up",
        30,
        block("in", "portal", at=(0, 0), to=(3.001, -0.1), cooldown="9t"),
        block("out", "portal", at=(3, 0), to=(0, 2)),
    ),
    "ziplines": scene(
        "0 up;30 none;32 up;45 down+jump",
        60,
        block("long", "traverse", kind="zipline", from_=(-0.703, 1.6), to=(2.9, 2.3), speed="7.07m/s"),
        block("steep", "traverse", kind="zipline", from_=(2.7, 0.3), to=(3.4, 6.1), speed="5.03m/s"),
    ),
    "blows": scene(
        "0 right+use;45 hit:pane;46 hit:pane;60 set:crate.break:on",
        80,
        block("crate", "prop", at=(1, 0), width=0.803, health=20, respawn="30t", warn="4t"),
        block("pane", "piece", -3, 0, -2, 2, kind="breakable", health=20),
    ),
    "crumble": scene(
        "0 none",
        45,
        block("plank", "piece", -1, 0.7, 1, 1, kind="crumble", after="7t", respawn="30t"),
        spawns((0, 1)),
    ),
    "death-and-respawn": scene(
        "0 right;0 input:1:none;40 none",
        150,
        block("spikes", "spikes", 0.8, 0, 1.4, 0.3, damage=130, warn="0s"),
        spawns((0, 0), (-3, 0)),
        block("lava", "liquid", 2.5, 0, 3, 0.4, kind="lava"),
    ),
    "tiles": scene(
        "0 right;38 right+jump;60 none",
        90,
        block("grid", "tiles", at=(0.6, 0), tile=0.701, rows=[".....==", "..##...", "./##\\.."]),
        block("rock", "terrain", kind="polygon", points=[(0.3, 0), (1.4, 0), (1.1, 0.31), (0.7, 0.2)]),
    ),
}
