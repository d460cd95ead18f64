import pytest

from packs.analysis.extreme_draws import EXTREME_DRAWS
from packs.documents.compiler import shared_values
from packs.documents.generate.examples import example_document
from packs.engine.loading import builtin_profile
from packs.gate.look_only import check_look_only
from packs.gate.run import run_gate
from packs.playtest.match import Match
from packs.runtime.values import Env, resolve
from packs.runtime.variation import as_played, with_draws
from tests.support.arenas import arena, arena_content, belt, block, formula, light
from tests.support.documents import content_of, findings_of

COLOURS = block("colours", "palette.set", colours=[{"name": "accent", "colour": "#ff8800"}])
SHAPES = block(
    "shapes", "shape.lib", shapes=[{"name": "peak", "points": [["-1m", "0m"], ["1m", "0m"], ["0m", "2m"]]}]
)
WORDS = block("words", "strings", entries=[{"name": "gap", "text": "Mind the gap"}])


def part(content, id):
    return next(part for part in content.blocks if part.id == id)


def art(**p):
    return block("art", "map.art", **p)


def test_a_colour_or_text_is_copied_from_a_shared_block_wherever_that_is_listed():
    sign = art(kind="sign", at=["0m", "3m"], text={"use": "words.gap"}, colour={"use": "colours.accent"})
    p = part(arena_content(COLOURS, sign, WORDS), "art").p
    assert (p["text"], p["colour"]) == ("Mind the gap", "#ff8800ff")


def test_a_name_is_the_same_composed_or_not():
    colours = block("colours", "palette.set", colours=[{"name": "caf\u00e9", "colour": "#ff8800"}])
    assert findings_of(arena(colours, light(colour={"use": "colours.cafe\u0301"}))) == []


def test_a_shape_is_placed_and_scaled():
    peak = art(
        kind="shape", colour="#445566", points={"use": "shapes.peak", "at": ["5m", "1m"], "scale": 1.5}
    )
    assert part(arena_content(SHAPES, peak), "art").p["points"] == ((3500, 1000), (6500, 1000), (5000, 4000))


def test_a_path_is_rounded_and_keeps_its_ends():
    route = block("route", "path", points=[["0m", "0m"], ["4m", "0m"], ["4m", "4m"]], rounding=1)
    mover = block("lift", "map.mover", at=["0m", "1m"], path={"use": "route"})
    assert part(arena_content(route, mover), "lift").p["path"] == (
        (0, 0),
        (3000, 0),
        (4000, 1000),
        (4000, 4000),
    )


@pytest.mark.parametrize(
    ("use", "hint"),
    [("colours.acent", '"colours.accent"'), ("words.gap", "colours.accent"), ("floor", "colours.accent")],
)
def test_a_wrong_use_is_named(use, hint):
    (finding,) = findings_of(arena(COLOURS, WORDS, light(colour={"use": use})))
    assert (finding.rule, finding.path) == ("unknown-shared-value", "/blocks/5/p/colour/use")
    assert hint in finding.hint


def test_a_mistake_in_a_shared_block_is_reported_once():
    wrong = block("colours", "palette.set", colours=[{"name": "accent", "colour": "#ff88zz"}])
    (finding,) = findings_of(arena(light(colour={"use": "colours.accent"}), wrong))
    assert finding.path == "/blocks/4/p/colours/0/colour"


def test_a_shared_block_cannot_use_itself():
    loop = block("colours", "palette.set", colours=[{"name": "accent", "colour": {"use": "colours.accent"}}])
    assert [finding.rule for finding in findings_of(arena(loop))] == ["unknown-shared-value"]


def speeds(shared, expr, ticks, seed=0):
    speed = part(as_played(arena_content(shared, belt(formula(expr, "1m/s"))), seed=seed), "belt").behaviour(
        "body"
    )
    return [resolve(speed.slots["belt"], Env(inputs={"time": tick})) for tick in ticks]


@pytest.mark.parametrize(("repeat", "later"), [("hold", 4000), ("loop", 1000), ("back-and-forth", 3000)])
def test_a_formula_follows_a_curve(repeat, later):
    curve = block("swell", "curve", keys=[{"at": "0s", "value": 0}, {"at": "4t", "value": 4}], repeat=repeat)
    assert speeds(curve, "curve(swell) * 1m/s", [0, 2, 5]) == [0, 2000, later]


def test_a_running_map_follows_a_curve():
    curve = block("swell", "curve", keys=[{"at": "0s", "value": 0}, {"at": "1s", "value": 4}])
    match = Match(arena_content(curve, belt(formula("curve(swell) * 1m/s", "1m/s"))), bots=0)
    match.run_to(30)
    assert match.world.by_id["belt"].slots["body"]["belt"] == 2000


def test_a_random_stream_draws_by_seed_and_again_every_so_often():
    gust = block("gust", "rng.stream", low=2, high=3, every="10t")
    first, same, later = drawn = speeds(gust, "random(gust) * 1m/s", [0, 9, 10])
    assert first == same != later
    assert all(2000 <= each <= 3000 for each in drawn)
    assert (
        drawn
        == speeds(gust, "random(gust) * 1m/s", [0, 9, 10])
        != speeds(gust, "random(gust) * 1m/s", [0, 9, 10], 1)
    )
    gust["p"]["smooth"] = True
    assert speeds(gust, "random(gust) * 1m/s", [5]) == [pytest.approx((first + later) / 2, abs=1)]


def lamps(content, **how):
    return [part.id for part in as_played(content, **how).blocks if part.behaviour("lamplight")]


def test_a_condition_chooses_by_tier():
    content = arena_content(
        light("rich"),
        light("plain"),
        block("if", "cond", show=["rich"], otherwise=["plain"], fromTier="medium"),
    )
    assert [lamps(content, tier=tier) for tier in ("low", "medium", "high")] == [
        ["plain"],
        ["rich"],
        ["rich"],
    ]


def test_a_condition_chooses_by_seeded_chance():
    content = arena_content(light(), block("if", "cond", show=["lamp"], odds="25%"))
    assert 35 < sum(bool(lamps(content, seed=seed)) for seed in range(200)) < 65


def test_variance_stays_within_its_share_and_applies_once():
    content = arena_content(light(), block("vary", "variance", blocks=["lamp"], parameter="radius", by="10%"))

    def radius(content):
        return part(content, "lamp").behaviour("lamplight").slots["radius"]

    radii = {radius(as_played(content, seed=seed)) for seed in range(40)}
    assert len(radii) > 30
    assert 2700 <= min(radii) < 3000 < max(radii) <= 3300
    assert radius(with_draws(with_draws(content, draw=EXTREME_DRAWS["high"]))) == 3300


def test_variance_shades_a_colour_and_respects_bounds():
    varied = [
        block(f"vary-{name}", "variance", blocks=["lamp"], parameter=name, by="50%")
        for name in ("colour", "opacity")
    ]
    p = part(
        with_draws(
            arena_content(light(colour="#c86400", opacity="90%"), *varied), draw=EXTREME_DRAWS["high"]
        ),
        "lamp",
    ).p
    assert (p["colour"], p["opacity"]) == ("#ff9600ff", 10_000)


@pytest.mark.parametrize(
    ("type", "wrong", "right"),
    [
        ("cond", {"show": ["floor"]}, {"show": ["lamp"]}),
        (
            "cond",
            {"show": ["lamp"], "odds": {"gore": {"low": 0, "medium": 1, "extreme": 1}}},
            {"show": ["lamp"]},
        ),
        ("variance", {"blocks": ["floor"], "parameter": "y1"}, {"blocks": ["floor"], "parameter": "colour"}),
        (
            "variance",
            {"blocks": ["lamp"], "parameter": "raduis"},
            {"blocks": ["lamp"], "parameter": "radius"},
        ),
    ],
)
def test_the_gate_keeps_them_away_from_play(type, wrong, right):
    assert [each.rule for each in run_gate(arena_content(light(), block("it", type, **wrong))).findings] == [
        "look-only"
    ]
    assert run_gate(arena_content(light(), block("it", type, **right))).passed


def test_the_points_that_uses_copy_are_bounded(monkeypatch):
    monkeypatch.setattr(shared_values, "MAX_POINTS", 6)
    peaks = [
        block(f"peak-{n}", "map.art", kind="shape", colour="#445566", points={"use": "shapes.peak"})
        for n in range(4)
    ]
    assert findings_of(arena(SHAPES, *peaks[:2])) == []
    assert [(each.rule, each.path) for each in findings_of(arena(SHAPES, *peaks))] == [
        ("too-many", "/blocks/6/p/points")
    ]


@pytest.mark.parametrize("type", ["cond", "variance"])
def test_the_example_passes_the_gates_check_of_what_it_may_touch(type):
    profile = builtin_profile()
    (check,) = check_look_only(content_of(example_document(profile.blocks[type], "map", profile)))
    assert check.status == "pass"
