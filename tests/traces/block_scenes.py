"""A scene for each mechanism, and scenes of the logic nodes."""

from tests.support.arenas import formula
from tests.support.maps import block, node, solid, spawns
from tests.traces.scene import key, scene

MECHANISMS = {
    "path": scene(
        "0 none;50 set:lift.reverse:on;60 set:saw.reverse:on;60 set:once.reverse:on",
        80,
        block(
            "lift",
            "mover",
            at=(0, 0.3),
            width=2.001,
            path=[(1.1, 0.7), (1.7, -0.2)],
            speed="3.01m/s",
            pause="2t",
        ),
        block("saw", "saw", at=(5, 5), radius=0.503, path=[(0.3, 0.1), (0, -0.4)], repeat="loop"),
        block("once", "mover", at=(-5, 5), path=[(0.3, 0.2)], repeat="once"),
        spawns((0, 0.7)),
    ),
    "rising-ledge": scene(
        "0 jump", 60, block("lift", "mover", at=(0, 0.4), path=[(0.3, 4)], speed="3.3m/s", oneWay=True)
    ),
    "spin": scene(
        "0 none;40 set:wheel.reverse:on",
        70,
        block("wheel", "rotor", -1.5, 1.8, 1.503, 2.1, beams=3, speed="-41deg/s", angle="7deg"),
        spawns((1, 2.4)),
        block("beam", "laser", from_=(4, 3), to=(5.7, 4.1), thickness=0.101, sweep="100deg/s", warn="0s"),
    ),
    "odd-shapes": scene(
        "",
        1,
        block("mill", "rotor", -60, 3, 60, 4, beams=3),
        block("dot", "terrain", kind="line", points=[(1, 1), (1, 1), (2, 1)], thickness=0.303),
    ),
    "swing": scene(
        "0 right;15 none",
        60,
        block(
            "ball",
            "hazard",
            kind="pendulum",
            pivot=(1.5, 4),
            at=(1.5, 1.9),
            arc="33deg",
            period="47t",
            offset="11t",
            damage=30,
            warn="0s",
        ),
    ),
    "tilt": scene(
        "0 right;12 none;40 left",
        70,
        block("seesaw", "piece", -2.003, 1, 2, 1.2, kind="seesaw"),
        spawns((0.1, 1.2)),
    ),
    "slide": scene(
        "0 right;3 set:door.open:on;3 set:flap.toggle:on;30 set:door.open:off;40 set:flap.toggle:on",
        65,
        block("door", "door", 0.6, 0, 0.9, 2.5, time="13t"),
        block("flap", "piece", 2, 0, 5, 0.2, kind="pivot", pivot=(5, 0), turn="-37deg", time="17t"),
        block(
            "press",
            "crusher",
            -5,
            4,
            -4,
            5,
            by=(0.301, -1.003),
            slam="7t",
            back="11t",
            onFor="12t",
            offFor="15t",
            warn="3t",
        ),
    ),
    "push-and-crush": scene(
        "0 none",
        50,
        block("ram", "mover", at=(-1, 0), width=1, height=2.5, path=[(3, 0)], speed="3.01m/s", oneWay=False),
        solid("wall", 1.2, 0, 2, 3),
    ),
    "rise": scene(
        "0 none",
        90,
        block(
            "flood",
            "level",
            -2,
            -1,
            2,
            0.5,
            kind="water",
            to=1.4,
            speed="2.03m/s",
            delay="6t",
            warn="4t",
            hold="9t",
        ),
    ),
    "drop": scene(
        "0 none",
        60,
        block("rock", "dropper", at=(2.001, 3), every="30t", warn="5t", speed="9.07m/s"),
        solid("ramp", 1, 0, 3.3, 1, slope="rising"),
        block("lost", "dropper", at=(-8, 0), warn="2t"),
    ),
    "cycle": scene(
        "0 none;40 set:jet.toggle:on;45 set:jet.toggle:on",
        70,
        block(
            "jet",
            "hazard",
            -1,
            0,
            1,
            3,
            kind="push",
            pushX="0.77m/s",
            onFor="6t",
            offFor="9t",
            warn="3t",
            delay="4t",
        ),
        block("step", "phase", -1, 0.7, 1, 1, solidFor="14t", goneFor="9t", warn="3t"),
        spawns((0, 1)),
    ),
    "sensors": scene(
        "0 right+use;50 press:far;53 release:far",
        65,
        block("flip", "switch", at=(0.5, 0)),
        block("button", "switch", at=(2, 0), action="button", hold="5t"),
        block("once", "switch", at=(3.5, 0), action="once"),
        block("plate", "plate", at=(1, 0), hold="4t"),
        block("far", "zone", -5, 0, -4, 2),
    ),
    "supply": scene(
        "0 none;40 right",
        75,
        block(
            "box",
            "spawner",
            at=(0, 0),
            items=["builtin:katana", "builtin:rifle", "builtin:bat"],
            first="3t",
            every="30t",
        ),
    ),
    "timeline-event-and-ending": scene(
        "30 set:show.restart:on;33 set:storm.trigger:on",
        60,
        block(
            "show",
            "timeline",
            repeat="25t",
            cues=[{"at": "0t", "name": "go"}, {"at": "7t", "name": "hot", "for": "5t", "phase": 2}],
        ),
        block("storm", "event", at="2t", every="9t", lasts="4t", warn="2t", chance="60%", text="Storm"),
        block("timed", "ending", at="40t"),
        block("wired", "ending"),
        wires="show.hot>wired.begin",
    ),
    "formulas": scene(
        "0 right;20 set:match.alive:1",
        60,
        {
            "id": "wave",
            "type": "curve",
            "p": {
                "repeat": "back-and-forth",
                "keys": [
                    key("0t", -0.7),
                    key("7t", 1.3, "in"),
                    key("13t", -1.1, "out"),
                    key("16t", 0.2, "step"),
                    key("27t", 0.9, "inOut"),
                ],
            },
        },
        {"id": "gust", "type": "rng.stream", "p": {"low": -1, "high": 1, "every": "7t", "smooth": True}},
        block(
            "floor", "belt", -6, -1, 8, 0, speed=formula("curve(wave) * 2.1m/s + random(gust) * 1m/s", "1m/s")
        ),
        block(
            "wind",
            "field",
            -6,
            0,
            8,
            3,
            pushX=formula("lerp(-3m/s, 1.7m/s, time / 0.7s) / alive", "1m/s"),
            pushY=formula(
                "clamp(abs(timer(clock) / 1s - 0.2), 0.05, 0.3) * min(counter(beats), 2) * 1m/s", "0m/s"
            ),
        ),
        block(
            "cart",
            "mover",
            at=(-4, 5),
            path=[(3, 1)],
            speed=formula("max(distance(cart, wind) / 3s, step(1s, time) * 9m/s)", "1m/s"),
        ),
        block(
            "wild",
            "rotor",
            5,
            6,
            6,
            6.2,
            speed=formula("(time / 1t - 30) * 30000 * 1turn/s / (alive - 1)", "9deg/s"),
        ),
        nodes=[
            node("beat", "tick", every="9t"),
            node("beats", "counter", start=-2),
            node("clock", "timer", duration="31t", autostart=True),
        ],
        wires="beat.out>beats.up",
    ),
}

LOGIC = {
    "logic-sources": scene(
        "9 set:match.alive:2;14 set:match.score:-40000;14 set:match.phase:3",
        60,
        nodes=[
            node("start", "start"),
            node("beat", "tick", every="2t", after="3t", times=27),
            node("match", "match"),
            node("coin", "chance", odds="45%"),
            node("always", "tick", every="1t"),
            node("die", "pick", among=8),
            node("few", "compare", **{"is": "below", "to": 3}),
            node("ahead", "compare", **{"is": "atLeast"}),
        ],
        wires="beat.out>coin.in start.out>coin.in always.out>die.in match.alive>few.a "
        "match.score>ahead.a match.phase>ahead.b",
    ),
    "logic-gates": scene(
        "",
        40,
        nodes=[
            node("fast", "tick", every="3t"),
            node("slow", "tick", every="7t"),
            node("a", "toggle"),
            node("b", "latch", startOn=True),
            node("all", "and"),
            node("any", "or"),
            node("odd", "xor"),
            node("none", "not"),
            node("edge", "edge"),
            node("gate", "gate"),
        ],
        wires="fast.out>a.flip slow.out>b.reset fast.out>b.set a.on>all.in b.on>all.in a.on>any.in "
        "b.off>any.in a.on>odd.in "
        "b.on>odd.in a.off>none.in all.out>edge.in slow.out>gate.in a.on>gate.open",
    ),
    "logic-memory": scene(
        "0 right",
        60,
        block("plate", "plate", at=(1, 0)),
        block("door", "door", 3, 0, 3.3, 2.5, time="5t"),
        nodes=[
            node("beat", "tick", every="4t"),
            node("later", "delay", by="6t"),
            node("lag", "lag", by="3t"),
            node("timer", "timer", duration="9t", repeat=True),
            node("count", "counter", min=-3, max=2, target=1),
            node(
                "mood",
                "machine",
                states=["calm", "wary", "wild"],
                transitions=[
                    {"from": "calm", "to": "wary", "on": "poke"},
                    {"from": "wary", "to": "wild", "after": "5t"},
                    {"to": "calm", "on": "rest"},
                ],
            ),
        ],
        wires="beat.out>later.in plate.pressed>lag.in plate.down>timer.start later.out>count.down timer.done>count.up "
        "plate.down>count.reset later.out>mood.poke timer.done>mood.rest mood.wild>door.open",
    ),
}
