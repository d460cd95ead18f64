"""Scenes of films. Each is a function of `way`: 1 to face right, or -1 for its mirror image."""

from tests.support import media
from tests.support.arenas import formula
from tests.support.figures import block, by_gore, film, key, raising_take
from tests.traces.scene import key as track_key

FACING = {1: "right", -1: "left"}
EASES = ("linear", "step", "in", "out", "inOut")
SHAPES = [
    {"kind": "circle", "at": ["-7cm", "3cm"], "radius": "5cm"},
    {"kind": "line", "points": [["-33cm", "0m"], ["21cm", "9cm"]], "width": "2cm"},
    {"kind": "polygon", "points": [["47cm", "0m"], ["0m", "11cm"], ["0m", "-1cm"]], "colour": "#12345678"},
]


def track(*values, step=11):
    """Return keys that reach each value in turn, each by another ease."""
    return [track_key(f"{3 + step * n}t", value, EASES[(n + 1) % 5]) for n, value in enumerate(values)]


def duel(way, *blocks, **keys):
    """Return a film of 70 ticks. Mirrored, both of its cast are left of the origin."""
    middle = 2503 * way
    faces = track("angry", "shocked", "dead")
    killer = block("killer", "film.cast", role="killer", x=f"{middle - 611 * way}mm", facing=FACING[way])
    victim = block("victim", "film.cast", role="victim", x=f"{middle + 500 * way}mm", facing=FACING[-way])
    victim["p"] |= {"pose": "builtin:guard", "colour": "#ffb703", "face": faces}
    clock = block("clock", "film.clock", length="70t")
    return film(clock, killer, victim, *blocks, **keys)


def clip(id, actor, name, **p):
    return block(id, "film.take", kind="clip", actor=actor, clip=f"builtin:{name}", **p)


def film_motion(way):
    mirror = way < 0
    keys = [
        key("7t", upperArmR="97deg", ease="in"),
        key("15t", "kick", "out", x="-37cm", lift="21cm"),
        key("22t", hips="370deg", turned=True, ease="inOut"),
    ]
    source = duel(
        way,
        block("keys", "film.take", actor="killer", at="2t", keys=keys, mirror=mirror, blendIn="5t"),
        clip(
            "run",
            "killer",
            "run",
            at="27t",
            speed="2.3",
            repeat=3,
            travel="0.7",
            blendOut="9t",
            **{"from": "5t"},
        ),
        block(
            "take",
            "film.take",
            kind="file",
            actor="victim",
            take="raise",
            speed="0.77",
            mirror=mirror,
            to="17t",
            repeat=2,
        ),
        clip("fall", "victim", "collapse", at="40t", speed="1.9", mirror=mirror, blendIn="3t"),
        block(
            "nod",
            "film.trackedit",
            actor="victim",
            joint="head",
            additive=False,
            at="9t",
            duration="40t",
            fadeIn="7t",
            fadeOut="11t",
            keys=track("31deg", formula("time / 1s * -47deg", "0deg")),
        ),
        block(
            "arch",
            "film.trackedit",
            actor="killer",
            joint="chest",
            additive=True,
            keys=track("-13deg", "9deg"),
        ),
        block("back", "film.handoff", actor="killer", duration="13t"),
        block("swap", "film.order", order=["victim", "killer"], at="20t", duration="15t"),
    )
    return source, "", {"raise": raising_take(degrees_a_tick=-3.7, ticks=24)}


def film_reach(way):
    bend = {1: "natural", -1: "reversed"}[way]
    source = duel(
        way,
        clip("walk", "killer", "walk", repeat=2),
        block(
            "grab",
            "film.posefix",
            actor="killer",
            limb="handR",
            on="victim",
            joint="head",
            offset=["7cm", "-9cm"],
            bend=bend,
            fadeIn="9t",
        ),
        block("push", "film.posefix", actor="victim", limb="forearmL", joint="chest", at="5t", fadeIn="13t"),
        block(
            "step",
            "film.posefix",
            actor="victim",
            limb="shinR",
            offset=[f"{2811 * way}mm", "23cm"],
            at="11t",
            duration="41t",
            fadeOut="17t",
        ),
        block(
            "look",
            "film.posefix",
            actor="killer",
            limb="head",
            on="victim",
            joint="hips",
            at="31t",
            fadeIn="7t",
        ),
    )
    return source, "", {}


def film_gore(way):
    source = duel(
        way,
        clip("fall", "victim", "collapse", after="blow"),
        block("blow", "film.mark", at="6t", event="kill"),
        block(
            "arm",
            "film.cut",
            "medium extreme",
            actor="victim",
            joint="forearmR",
            after="blow",
            speed="1.3m/s",
            direction="-41deg",
            spin="-700deg/s",
        ),
        block(
            "shoulder",
            "film.cut",
            "extreme",
            actor="victim",
            joint="upperArmR",
            at="13t",
            speed="3.1m/s",
            direction="161deg",
            spin="410deg/s",
        ),
        block(
            "blood",
            "film.blood",
            on="victim",
            joint="forearmR",
            turns=True,
            after="blow",
            duration="13t",
            count=by_gore(0, 3, 7),
            life="55t",
            gravity="2.3",
            pools=True,
        ),
        block(
            "soul",
            "film.soul",
            actor="victim",
            after="blow",
            at="9t",
            duration="43t",
            fadeIn="7t",
            fadeOut="9t",
            rise="1.3m",
            halo=True,
        ),
    )
    return source, "0t:show:low;10t:show:medium;25t:show:extreme", {}


def film_effects(way):
    source = duel(
        way,
        clip("swing", "killer", "swing", speed="1.7"),
        block("hit", "film.mark", at="17t", event="hit"),
        block(
            "sword",
            "film.weaponprop",
            on="killer",
            weapon="builtin:katana",
            scale=formula("1 + since(hit) / 3s", "1"),
            spins=track("0deg", "-77deg"),
        ),
        block(
            "charm",
            "film.prop",
            shapes=SHAPES,
            on="sword",
            turns=True,
            tip=["9cm", "-3cm"],
            layer="behind",
            at="4t",
            fadeIn="9t",
        ),
        block(
            "sign",
            "film.prop",
            image="sign",
            offset=[f"{3 * way}m", "1m"],
            angle="-17deg",
            moves=track(["0m", "0m"], ["-31cm", "77cm"], ["13cm", "0m"]),
        ),
        block(
            "arc",
            "fx.trail",
            on="charm",
            life="7t",
            width=formula("5cm + 9cm * curve(swell)", "5cm"),
            endColour="#ff000000",
            at="5t",
            duration="37t",
            fadeOut="9t",
        ),
        block(
            "sparks",
            "fx.burst",
            on="sword",
            turns=True,
            after="hit",
            duration="11t",
            count=6,
            life="23t",
            gravity="-0.4",
            speed=formula("sinceMark / 1s * 9m/s + 1m/s", "2m/s"),
            endColour="#30c0ff20",
        ),
        block("ring", "fx.shockwave", on="sword", after="hit", duration="23t", radius="1.7m"),
        block(
            "shout",
            "fx.text",
            text="斬 Ça! 🗡",
            on="victim",
            offset=["-30cm", "1m"],
            angle=formula("random(wobble) * 9deg", "0deg"),
            after="hit",
            duration="31t",
            fadeOut="7t",
        ),
        block("swell", "curve", keys=track("0", "1"), repeat="back-and-forth"),
        block("wobble", "rng.stream", low="-1", every="7t", smooth=True),
        block("vary", "variance", blocks=["ring"], parameter="radius", by="0.3"),
    )
    return source, "", {"sign": media.image(size=(2, 2))}


def film_camera(way):
    slow = [{"at": "9t", "duration": "7t", "speed": "0.3"}, {"at": "50t", "duration": "9t", "speed": "2.7"}]
    source = duel(
        way,
        block("clock", "film.clock", length="70t", slow=slow),
        block("jerk", "time.stutter", hold="3t", at="22t", duration="14t"),
        clip("flip", "killer", "backflip"),
        block(
            "close",
            "cam.cut",
            centre=[f"{2 * way}m", "1.1m"],
            width=formula("5m - time * 1m/s", "5m"),
            roll=f"{7 * way}deg",
            at="13t",
            duration="29t",
        ),
        block("zoom", "cam.zoom", keys=track("1", "1.7", "0.6"), at="5t", duration="50t", fadeOut="13t"),
        block("pan", "cam.pan", keys=track(["0m", "0m"], [f"{37 * way}cm", "-23cm"]), at="20t", fadeIn="9t"),
        block(
            "chase",
            "cam.follow",
            on="killer",
            joint="shinR",
            offset=["0m", "-2m"],
            strength="0.7",
            lag="7t",
            at="3t",
            fadeIn="11t",
        ),
        block("shake", "cam.shake", strength="17cm", period="3t", at="30t", duration="23t"),
        block("bars", "cam.letterbox", size="0.13", fadeIn="11t"),
        block(
            "grade",
            "film.grade",
            tint="#8040c0",
            amount="0.3",
            saturation="0.3",
            contrast="1.3",
            brightness="0.9",
            vignette="0.7",
            at="7t",
            fadeIn="17t",
        ),
        block("lines", "fx.speedlines", at="30t", duration="9t"),
        block(
            "night", "film.look", scenery="moon", silhouette="#000000", at="11t", duration="31t", fadeIn="7t"
        ),
        block("drums", "snd.music", sound="builtin:taiko", volume="0.7", fadeIn="13t"),
        block("hush", "snd.duck", level="0.3", at="19t", duration="23t", fadeIn="7t", fadeOut="7t"),
        block("bang", "snd.cue", kind="file", file="bang", at="21t", duration="9t"),
    )
    return source, "", {"bang": media.sound(seconds=0.01)}


def film_nowhere(way):
    """Return a film in which things are on props that are left out, or on each other, and nobody stays whole."""
    source = duel(
        way,
        block("skull", "film.prop", "extreme", model="builtin:skull", joint="head"),
        block("hat", "film.prop", model="builtin:hat", on="skull"),
        block("dust", "fx.burst", on="hat", count=3),
        block("egg", "film.prop", model="builtin:coin", on="hen"),
        block("hen", "film.prop", model="builtin:crate", on="egg"),
        block("streak", "fx.trail", on="hen"),
        block("first", "film.cut", actor="killer", joint="hips"),
        block("second", "film.cut", actor="victim", joint="hips"),
    )
    return source, "12t:show:extreme", {}


FILMS = (film_motion, film_reach, film_gore, film_effects, film_camera, film_nowhere)
