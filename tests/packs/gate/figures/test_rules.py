"""Each rule for films, skins and taunts has a document that breaks it and a near twin that does not."""

import tomllib
from pathlib import Path

import pytest

from packs.base import rules
from tests.packs.gate.figures.fixtures import disc, faults, flashes, take
from tests.support.figures import ARENAS, block, by_gore, film, key, raising_take, skin, taunt


def fit(*playing, rows=ARENAS):
    return block("fit", "film.fit", arenas=[{**row, "plays": row["arena"][8:] in playing} for row in rows])


def pose(*keys):
    return block("move", "perf.pose", keys=list(keys))


SKIN_SOUND_TESTS = Path(__file__).with_name("test_skin_sounds.py")
COIN = block("coin", "perf.prop", model="builtin:coin")
ZIGZAG = {"kind": "line", "width": "1mm", "points": [[f"{n}mm", f"{n % 2}mm"] for n in range(32)]}
# The rule, the block that it names, a function that makes the document, and its argument to fail and to pass.
TWINS = [
    (
        "film-cast",
        "third",
        lambda role: film(block("third", "film.cast", role=role, x="0m")),
        "killer",
        "extra",
    ),
    (
        "film-cast",
        None,
        lambda role: film(block("victim", "film.cast", role=role, x="1m")),
        "extra",
        "victim",
    ),
    (
        "film-too-long",
        "clock",
        lambda speed: film(
            block("clock", "film.clock", length="2s", slow=[{"at": "0s", "duration": "1s", "speed": speed}])
        ),
        0.14,
        0.15,
    ),
    (
        "gore-not-authored",
        None,
        lambda gore: film(block("blood", "film.blood", "medium extreme"), block("stars", "fx.burst", gore)),
        None,
        "low",
    ),
    (
        "gore-not-authored",
        "move",
        lambda gore: film(take("victim", key("1s", "hit"), gore=gore)),
        "medium extreme",
        None,
    ),
    (
        "gore-online-state",
        "move",
        lambda x: film(
            take("killer", key("1s", x=by_gore("1m", "1m", x), head=by_gore("0deg", "5deg", "9deg")))
        ),
        "1.01m",
        "1m",
    ),
    ("blood-at-low", "blood", lambda low: film(block("blood", "film.blood", count=by_gore(low, 5, 9))), 1, 0),
    (
        "blood-at-low",
        "cut",
        lambda gore: film(block("cut", "film.cut", gore, actor="victim", joint="head")),
        None,
        "extreme",
    ),
    ("arena-row-missing", "fit", lambda count: film(fit("open", rows=ARENAS[:count])), 3, 4),
    (
        "arena-too-small",
        "fit",
        lambda lift: film(fit("corridor"), take("killer", key("1s", lift=lift))),
        "0.9m",
        "0.8m",
    ),
    (
        "bad-exit",
        "victim",
        lambda mark: film(
            block("feint", "film.mark", at="0.5s"),
            block("blow", "film.mark", at="1s", event="kill"),
            block("victim", "film.cast", role="victim", x="1m", exit=mark),
        ),
        "feint",
        "blow",
    ),
    ("fits-no-arena", "fit", lambda arena: film(fit(arena)), None, "ledge"),
    (
        "out-of-frame",
        "camera",
        lambda x: film(block("camera", "film.camera", width="4m"), take("victim", key("1s", x=x))),
        "-1.1m",
        "-0.9m",
    ),
    (
        "out-of-frame",
        "camera",
        lambda size: film(
            block("camera", "film.camera", width="3m"), block("bars", "cam.letterbox", size=size)
        ),
        0.3,
        0.2,
    ),
    (
        "out-of-frame",
        "zoom",
        lambda zoom: film(block("zoom", "cam.zoom", keys=[{"at": "0s", "value": zoom}])),
        4,
        2,
    ),
    (
        "bone-stretch",
        "grip",
        lambda x: film(block("grip", "film.posefix", actor="killer", limb="handR", offset=[x, "1.45m"])),
        "-0.28m",
        "-0.33m",
    ),
    ("too-many-flashes", "flash-3", flashes, 19, 20),
    (
        "too-many-flashes",
        "pulse",
        lambda period: skin(block("pulse", "mat.animate", wave="pulse", period=period)),
        "19t",
        "20t",
    ),
    ("too-many-flashes", "aura", lambda period: skin(block("aura", "cos.aura", period=period)), "15t", "30t"),
    ("empty-attachment", "hat", lambda p: skin(block("hat", "cos.art", **p)), {}, {"model": "builtin:hat"}),
    ("anchor-loop", "a", lambda p: skin(disc("a", "1cm", **p), disc("b", "1cm", on="a")), {"on": "b"}, {}),
    (
        "attachment-kind",
        "extras",
        lambda weapon: skin(block("extras", "cos.premium", ammo={"colour": "#ffffff"}), weapon=weapon),
        "katana",
        "rifle",
    ),
    (
        "attachment-kind",
        "charm",
        lambda weapon: skin(disc("charm", "1cm", on="item"), weapon=weapon),
        None,
        "rifle",
    ),
    (
        "skin-too-large",
        "orb",
        lambda y: skin(disc("orb", "10cm", joint="head", offset=["0m", y])),
        "1.15m",
        "1.05m",
    ),
    (
        "skin-too-large",
        "aura",
        lambda most: skin(
            block(
                "aura",
                "cos.aura",
                opacity=0.3,
                radius={"expr": f"min(0.5m + streak * 1mm, {most})", "else": "1m"},
            )
        ),
        "1.3m",
        "1m",
    ),
    ("skin-too-large", "tail", lambda life: skin(block("tail", "cos.ribbon", life=life)), "0.6s", "0.4s"),
    (
        "skin-too-large",
        "jet",
        lambda speed: skin(block("jet", "cos.emitter", speed=speed, life="1s")),
        "2.6m/s",
        "2.4m/s",
    ),
    (
        "skin-too-detailed",
        "jet",
        lambda rate: skin(block("jet", "cos.emitter", rate=rate, life="4s", size="5mm")),
        51,
        50,
    ),
    (
        "skin-too-detailed",
        "a",
        lambda count: skin(
            block("a", "cos.art", shapes=[ZIGZAG] * 16), block("b", "cos.art", shapes=[ZIGZAG] * count)
        ),
        16,
        15,
    ),
    (
        "skin-hides-fighter",
        "shield",
        lambda layer: skin(disc("shield", "0.5m", layer=layer)),
        "front",
        "behind",
    ),
    ("skin-hides-fighter", "shield", lambda radius: skin(disc("shield", radius)), "0.4m", "0.15m"),
    (
        "skin-see-through",
        "coat",
        lambda low: skin(
            block(
                "coat",
                "mat.layers",
                layers=[{"colour": "#ffffff"}],
                opacity={"expr": f"lerp({low}, 1, health)", "else": 1},
            )
        ),
        0.69,
        0.71,
    ),
    (
        "skin-covers-screen",
        "aura",
        lambda opacity: skin(
            block("aura", "cos.aura", radius="1m", opacity=opacity), disc("orb", "0.5m", layer="behind")
        ),
        0.95,
        0.85,
    ),
    ("taunt-too-long", "kind", lambda length: taunt(block("kind", "perf.kind", length=length)), "361t", "6s"),
    ("taunt-starts-away", "move", lambda at: taunt(pose(key(at, "bow"), key("2s", "rest"))), "0s", "0.2s"),
    ("taunt-ends-away", "move", lambda head: taunt(pose(key("1s", head=head))), "23deg", "21deg"),
    ("taunt-ends-away", "move", lambda x: taunt(pose(key("1s", x=x))), "0.31m", "0.3m"),
    ("taunt-ends-away", "move", lambda turned: taunt(pose(key("1s", turned=turned))), True, False),
    (
        "taunt-ends-away",
        "move",
        lambda more: taunt(pose(key("1s", "bow")), block("gloat", "perf.gloat", adds=["move"]), *more),
        [],
        [block("ease", "perf.blend")],
    ),
    (
        "joint-limit",
        "move",
        lambda shin: taunt(
            pose(key("1s", shinR=shin), key("2s", "rest")),
            block("nod", "perf.pose", keys=[key("1s", head="9deg")]),
        ),
        "61deg",
        "60deg",
    ),
    (
        "prop-detached",
        "coin",
        lambda x: taunt(block("coin", "perf.prop", model="builtin:coin", offset=[x, "0m"])),
        "0.4m",
        "0.35m",
    ),
    (
        "toss-not-caught",
        "toss",
        lambda at: taunt(COIN, block("toss", "perf.toss", prop="coin", at=at, duration="1s")),
        "61t",
        "60t",
    ),
    (
        "words-overflow",
        "say",
        lambda words: taunt(block("say", "perf.words", text="nonsensical " * words)),
        4,
        3,
    ),
    ("words-overflow", "say", lambda text: taunt(block("say", "perf.words", text=text)), "ha" * 8, "ha" * 7),
]


@pytest.mark.parametrize(("rule", "id", "make", "failing", "passing"), TWINS, ids=[twin[0] for twin in TWINS])
def test_a_rule_fails_its_fixture_and_passes_the_twin(rule, id, make, failing, passing):
    assert faults(make(failing)) == [(rule, id)]
    assert faults(make(passing)) == []


def test_every_rule_has_a_fixture():
    described = tomllib.loads((Path(rules.__file__).parent / "figures.toml").read_text())
    elsewhere = {"broken-take", "bad-bvh", "not-a-person", "take-rig", "gore-length", "skin-reads-others"}
    elsewhere |= {rule for rule in described if f'"{rule}"' in SKIN_SOUND_TESTS.read_text()}
    warnings = {"no-kill-mark"}
    assert {twin[0] for twin in TWINS} == described.keys() - elsewhere - warnings


def test_a_take_for_another_rig_is_refused():
    source = taunt(block("play", "perf.clip", kind="file", take="t"), block("ease", "perf.blend"))
    assert faults(source, assets={"t": raising_take("tail")}) == [("take-rig", "play")]
    assert faults(source, assets={"t": raising_take("upperArmL")}) == []
