"""Each rule for films, skins and taunts has a document that breaks it and a near twin that does not."""

import copy
import json
import re
import tomllib
from pathlib import Path

import pytest

from packs.base import rules
from packs.engine.loading import builtin_profile, profile_from_json
from packs.gate.running import run_gate
from tests import media
from tests.documents import built_of, content_of
from tests.figures import ARENAS, block, by_gore, film, key, raising_take, skin, taunt


def report_of(source, profile=None, **beside):
    built = built_of(source, profile, **beside)
    return run_gate(built.content, built.scenarios)


def faults(source, profile=None, **beside):
    """Each finding's rule, and the id of the block that it points at."""
    ids = [each["id"] for each in source["blocks"]]
    found = [
        (f.rule, re.match(r"/blocks/(\d+)", f.path)) for f in report_of(source, profile, **beside).findings
    ]
    return [(rule, match and ids[int(match[1])]) for rule, match in found]


def profile_with(change):
    source = copy.deepcopy(builtin_profile().source)
    change(source, {each["type"]: each for each in source["blocks"]})
    return profile_from_json(source)


def take(actor, *keys, id="move", gore=None):
    return block(id, "film.take", gore, actor=actor, keys=list(keys))


def flashes(step):
    return film(*(block(f"flash-{n}", "fx.flash", at=f"{10 + n * step}t") for n in range(4)))


def fit(*playing, rows=ARENAS):
    return block("fit", "film.fit", arenas=[{**row, "plays": row["arena"][8:] in playing} for row in rows])


def disc(id, radius, **p):
    return block(id, "cos.art", shapes=[{"kind": "circle", "radius": radius}], **p)


def pose(*keys):
    return block("move", "perf.pose", keys=list(keys))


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


def test_a_skin_is_measured_at_every_gore_level_that_it_names():
    def aura(low):
        return skin(block("aura", "cos.aura", opacity=0.2, radius=by_gore(low, "1m", "1m")))

    assert (faults(aura("1.5m")), faults(aura("0.5m"))) == ([("skin-too-large", "aura")], [])


def test_a_film_is_framed_on_every_tier_that_a_formula_tells_apart():
    camera = block("camera", "film.camera", width={"expr": "1m + tier * 3m", "else": "6m"})
    assert faults(film(camera)) == [("out-of-frame", "camera")]


def test_a_survivor_may_not_end_elsewhere_on_a_weak_phone():
    def on_good_phones(x):
        return film(take("killer", key("1s", x=x)), block("good", "cond", show=["move"], fromTier="high"))

    assert (faults(on_good_phones("1m")), faults(on_good_phones("0m"))) == (
        [("gore-online-state", "move")],
        [],
    )


def test_every_rule_has_a_fixture():
    described = tomllib.loads((Path(rules.__file__).parent / "figures.toml").read_text())
    elsewhere = {"broken-take", "bad-bvh", "not-a-person", "take-rig", "gore-length", "skin-reads-others"}
    assert {twin[0] for twin in TWINS} == described.keys() - elsewhere


def test_a_take_for_another_rig_is_refused():
    source = taunt(block("play", "perf.clip", kind="file", take="t"), block("ease", "perf.blend"))
    assert faults(source, assets={"t": raising_take("tail")}) == [("take-rig", "play")]
    assert faults(source, assets={"t": raising_take("upperArmL")}) == []


def test_a_length_that_a_games_profile_lets_vary_by_gore_is_caught():
    profile = profile_with(lambda _, blocks: blocks["film.clock"]["params"][0].update(effect="look"))
    for extreme, found in (("2.1s", [("gore-length", "clock")]), ("2s", [])):
        assert (
            faults(film(block("clock", "film.clock", length=by_gore("2s", "2s", extreme))), profile) == found
        )


def test_a_skin_may_not_read_what_a_games_profile_knows_of_other_players():
    rival = {"unit": "plain", "min": 0, "max": 10000, "help": "The nearest rival's health."}
    profile = profile_with(lambda source, _: source["inputs"]["skin"].update(rivalHealth=rival))
    for name, found in (("rivalHealth", [("skin-reads-others", "aura")]), ("health", [])):
        assert faults(skin(block("aura", "cos.aura", opacity={"expr": name, "else": 1})), profile) == found


def test_an_attached_film_must_show_the_skins_weapon():
    finisher = content_of(film(block("gun", "film.weaponprop", on="killer", weapon="builtin:revolver")))
    extras = block("extras", "cos.premium", film="film/sample")
    assert faults(skin(extras, weapon="katana"), deps=[finisher]) == [("attachment-kind", "extras")]
    assert faults(skin(extras, block("rule", "cos.filmrule"), weapon="revolver"), deps=[finisher]) == []
    assert faults(skin(block("rule", "cos.filmrule"))) == [("attachment-kind", "rule")]


def test_an_image_hides_the_fighter_by_its_whole_rectangle():
    for side, found in (("1m", [("skin-hides-fighter", "logo")]), ("0.2m", [])):
        logo = block("logo", "cos.art", image="logo", size=[side, side])
        assert faults(skin(logo), assets={"logo": media.image()}) == found


def test_flashes_are_counted_on_screen_so_hurrying_can_break_the_limit_and_slow_motion_mend_it():
    def at_speed(source, speed):
        source["blocks"][0]["p"]["slow"] = [{"at": "0s", "duration": "2s", "speed": speed}]
        return faults(source)

    assert at_speed(flashes(25), 2) == [("too-many-flashes", "flash-3")]
    assert at_speed(flashes(15), 0.5) == []


def test_a_strobe_made_from_a_curve_is_caught():
    keys = [{"at": "0s", "value": 0}, {"at": "5t", "value": 1}]
    strobe = block("strobe", "curve", keys=keys, repeat="back-and-forth")
    grade = block("grade", "film.grade", amount={"expr": "curve(strobe)", "else": 0})
    assert faults(film(strobe, grade)) == [("too-many-flashes", "grade")]


def test_a_film_that_is_framed_only_while_formulas_are_on_fails():
    report = report_of(film(block("camera", "film.camera", width={"expr": "6m + time * 1m/s", "else": "1m"})))
    assert (report.check("framing").status, report.check("formulas-off").status) == ("pass", "fail")


def test_the_width_in_a_framing_hint_mends_it():
    def framed(width):
        return film(
            block("camera", "film.camera", width=width), take("victim", key("1s", x="-2m", lift="1m"))
        )

    (finding,) = report_of(framed("3m")).findings
    assert faults(framed(re.search(r'"(.*m)"', finding.hint)[1])) == []


def test_the_rows_in_an_arena_hint_mend_it_and_the_report_has_a_row_for_each():
    leap = take("killer", key("1s", lift="1m"))
    (finding,) = report_of(film(leap, without=["fit"])).findings
    rows = json.loads(f"[{re.search(r'{.*}', finding.hint)[0]}]")
    report = report_of(film(leap, block("fit", "film.fit", arenas=rows)))
    assert report.passed
    assert [(row["arena"], row["fits"]) for row in report.check("arenas").rows] == [
        ("open", True),
        ("room", True),
        ("corridor", False),
        ("ledge", True),
    ]


def scenario(commands, get, equals):
    return [
        {"name": "it holds", "commands": commands, "expect": [{"at": "1.5s", "get": get, "equals": equals}]}
    ]


AURA = block("aura", "cos.aura", radius={"expr": "0.5m + min(streak, 5) * 0.1m", "else": "0.5m"})
GLOAT = block("say", "perf.words", text="Hah", at="1s"), block("gloat", "perf.gloat", adds=["say"])


@pytest.mark.parametrize(
    ("make", "commands", "get", "right", "wrong"),
    [
        (lambda **keys: film(take("victim", key("1s", x="0.5m")), **keys), "", "victim.x", "0.5m", "1.5m"),
        (film, "0s:show:extreme", "blood.count", 10, 5),
        (film, "0s:show:low", "blood.count", 0, 5),
        (lambda **keys: skin(AURA, **keys), "0s:set:streak:4", "aura.radius", "0.9m", "0.7m"),
        (lambda **keys: taunt(*GLOAT, **keys), "0s:show:gloat", "say.active", True, False),
        (lambda **keys: taunt(*GLOAT, **keys), "", "say.active", False, True),
    ],
)
def test_a_documents_own_scenario_is_judged(make, commands, get, right, wrong):
    assert faults(make(tests=scenario(commands, get, right))) == []
    assert faults(make(tests=scenario(commands, get, wrong))) == [("scenario-failed", None)]


@pytest.mark.parametrize(
    ("commands", "get", "hint"),
    [
        ("", "vicitm.x", "victim"),
        ("", "victim.upperarmR", "upperArmR"),
        ("0s:show:extrem", "victim.x", "extreme"),
    ],
)
def test_a_slip_in_a_scenario_is_told_the_nearest_name(commands, get, hint):
    (finding,) = report_of(film(tests=scenario(commands, get, "0m"))).findings
    assert (finding.rule, f'"{hint}"' in finding.hint) == ("bad-script", True)


def test_red_particles_at_low_gore_are_left_to_a_reviewer_and_the_report_says_so():
    report = report_of(
        film(block("red", "fx.burst", "low", colour="#aa0000"), block("late", "fx.burst", "extreme"))
    )
    check = report.check("looks-like-blood")
    assert (report.passed, check.status) == (True, "not checked")
    assert check.summary.endswith("Its particles and trails: red.")
