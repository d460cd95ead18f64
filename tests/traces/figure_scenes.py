"""Scenes of skins and taunts, and the traces of all figures.

A scene takes `way`, 1 or -1 for its mirror image. It returns its document, script, assets and any pinned packs.
"""

from packs.playtest.recording import Run
from packs.runtime.look import Setup
from tests.support.arenas import formula
from tests.support.documents import content_of
from tests.support.figures import block, film, key, skin, taunt
from tests.support.media import sound
from tests.traces.film_scenes import FACING, FILMS, SHAPES, track


def taunt_juggling(way):
    hand, other_hand = ("handR", "handL")[::way]
    sway = [key("9t", chest="17deg", forearmR="41deg"), key("20t", chest="-11deg")]
    source = taunt(
        block("kind", "perf.kind", length="70t"),
        block("blend", "perf.blend", **{"in": "7t", "out": "13t"}),
        block("flip", "perf.clip", clip="builtin:backflip", mirror=way < 0, speed="1.1"),
        block(
            "sway",
            "perf.layer",
            keys=sway,
            joints=["chest", "forearmL"],
            additive=True,
            repeat=3,
            mirror=way < 0,
            weight=formula("time / 1s", "1"),
        ),
        block(
            "aim",
            "perf.aim",
            limb=other_hand,
            target=[f"{2 * way}m", "0.3m"],
            at="41t",
            duration="23t",
            fadeIn="7t",
        ),
        block("face", "perf.face", keys=track("happy", "angry"), colour="#202020"),
        block("coin", "perf.prop", model="builtin:coin", joint=hand, turns=True),
        block("rose", "perf.prop", model="builtin:rose", on="coin", turns=True, scale="0.7"),
        block(
            "toss",
            "perf.toss",
            prop="coin",
            at="7t",
            duration="19t",
            height="0.7m",
            spin=f"{700 * way}deg",
            catch=other_hand,
        ),
        block("again", "perf.toss", prop="coin", at="33t", duration="13t", height="0.3m"),
        block("glitter", "perf.fx", on="rose", at="5t", duration="31t", count=5, gravity="3", settles=True),
        block("say", "perf.words", text="Too slow", at="11t", duration="23t", offset=[f"{way}m", "0.5m"]),
        block("boast", "perf.words", text="Too easy", bubble="shout", at="31t", duration="23t"),
        block("horn", "perf.sting", sound="builtin:horn", at="29t", duration="17t"),
        block("gloat", "perf.gloat", adds=["boast", "horn"], drops=["say", "again"]),
    )
    return source, "0t:show:usual;27t:show:gloat", {}


def steered(way, *commands):
    """Return a skin's script: the rig's own loops until tick 50, and then a path that the game gives."""
    loops = ["0t:show:running", "10t:show:jumping", "25t:show:attacking"]
    moves = [
        f"{50 + 3 * n}t:move:{(9000 + 217 * n) * way}mm:{(700 - 91 * n) * way}mm:{FACING[way]}"
        for n in range(5)
    ]
    return ";".join([*loops, *moves, f"66t:move:{9 * way}m:0m:{FACING[-way]}", *commands])


def skin_outfit(way):
    points = [{"joint": "handR", "offset": ["3cm", "-1cm"]}, {"joint": "shinL", "offset": ["-7cm", "2cm"]}]
    layers = [
        {"colour": "#2ec4b6", "amount": formula("health", "1")},
        {"colour": "#c0804080", "blend": "multiply", "joints": ["chest", "handL"]},
        {"colour": "#f01070", "blend": "add", "amount": "0.3"},
    ]
    source = skin(
        block("extras", "cos.premium", sparks={"colour": "#ffe9a8", "count": 2}),
        block("tips", "cos.anchors", points=points),
        block(
            "studs", "cos.art", shapes=SHAPES, on="tips", turns=True, angle=formula("streak * 17deg", "0deg")
        ),
        block(
            "embers",
            "cos.emitter",
            on="studs",
            rate=formula("7 + speed / 1m/s + 9 * airborne", 7),
            life="17t",
            gravity="-0.3",
        ),
        block("scarf", "cos.ribbon", on="tips", life="7t", drift=["-43cm", "-11cm"], flutter="7cm"),
        block("aura", "cos.aura", period="23t", opacity="0.7", during="jumping"),
        block("base", "mat.layers", layers=layers, outline="#0b3c49", opacity="0.9"),
        block("stripes", "mat.pattern", pattern="stripes", colour="#ff9f1c", spacing="17cm", share="0.3"),
        block(
            "fade",
            "mat.pattern",
            pattern="gradient",
            colour="#102080",
            spacing="77cm",
            share="0.7",
            joints=["thighR", "shinR", "head"],
        ),
        block("specks", "mat.pattern", target="studs", pattern="speckle", colour="#ffffff", spacing="3cm"),
        block("bands", "mat.pattern", target="studs", pattern="stripes", colour="#00000080", spacing="13cm"),
        block("sweep", "mat.animate", wave="sweep", period="37t"),
        block("hues", "mat.animate", target="studs", wave="rainbow", period="29t"),
        block("throb", "mat.animate", wave="pulse", period="13t", during="running"),
        block("flush", "cos.react", event="jump", colour="#ffe066", duration="11t", fadeOut="7t"),
    )
    return (
        source,
        steered(way, "19t:set:health:37%", "31t:set:streak:5", "55t:event:jump"),
        {},
    )


def skin_weapon(way):
    kill_film = content_of(film(block("gun", "film.weaponprop", on="killer", weapon="builtin:revolver")))
    source = skin(
        block(
            "extras",
            "cos.premium",
            film="film/sample",
            ammo={"colour": "#ffe9a8", "length": "0.93m"},
            sparks={"colour": "#ffe9a8", "count": 3},
            burst={"colour": "#e0a93b", "count": 4},
        ),
        block("gold", "mat.pattern", pattern="gradient", colour="#e0a93b", spacing="31cm"),
        weapon="revolver",
    )
    events = [f"{tick}t:event:attack" for tick in (51, 53, 55, 58, 61)]
    return source, steered(way, *events, "62t:event:kill"), {}, [kill_film]


def skin_sounds(way):
    volume = formula("0.1 + min(streak, 5) * 0.03", "0.2")
    source = skin(
        block("hop", "cos.sound", event="jump", file="beep", duration="7t", volume=volume),
        block("swing", "cos.sound", event="attack", file="beep", duration="5t", volume="0.13", range="3.7m"),
    )
    events = ["52t:event:jump", "54t:set:streak:5", "56t:event:jump", "57t:event:attack"]
    return source, steered(way, *events), {"beep": sound(seconds=0.05, rate=8000)}


SCENES = (*FILMS, taunt_juggling, skin_outfit, skin_weapon, skin_sounds)


def figure_scenes():
    """Return the content and the run of each scene's two traces, by name."""
    runs = {}
    for scene in SCENES:
        for way, side in FACING.items():
            source, commands, *files = scene(way)
            name = f"{scene.__name__.replace('_', '-')}-{side}"
            runs[name] = (content_of(source, None, *files), Run(commands, 72, Setup(seed=7 * way)))
    return runs
