"""Each rule of every kind: content that fails it, and a near twin that passes."""

from dataclasses import replace

import pytest

from packs.gate.caps import check_formulas
from packs.gate.report import Report
from packs.gate.run import run_gate
from tests.support.arenas import arena_content, block, door, formula, light, node, plate, profile_with
from tests.support.documents import content_of, document
from tests.support.media import font, image


def rules(content):
    report = run_gate(content)
    assert report.passed == (not report.findings)
    return [finding.rule for finding in report.findings]


def under(content, change):
    """The same pack, judged by a stricter profile."""
    return replace(content, profile=profile_with(change))


def mural(**keys):
    return arena_content(
        block("art", "map.art", kind="image", image="logo", at=["0m", "3m"], width="2m"), **keys
    )


def test_a_pack_may_fill_its_size_exactly():
    content = mural(assets={"logo": image()})
    size = len(content.pack) + len(image())
    assert rules(under(content, lambda profile: profile["limits"].update(packBytes=size))) == []
    (finding,) = run_gate(
        under(content, lambda profile: profile["limits"].update(packBytes=size - 1))
    ).findings
    assert (finding.rule, finding.path) == ("pack-too-large", "/assets/logo")


def on_only(content, platform):
    return replace(content, assets={"logo": {platform: content.asset("logo")}})


def test_a_platform_without_a_file_gets_no_offer_and_one_must_remain():
    content = mural(assets={"logo": image()})
    size = run_gate(on_only(content, "ios")).check("size")
    assert (size.status, [row["offered"] for row in size.rows]) == ("pass", [False, True])
    assert rules(on_only(content, "console")) == ["no-platform"]


@pytest.mark.parametrize(
    ("change", "rule"), [({"data": image()[:-20]}, "asset-damaged"), ({"type": "audio/ogg"}, "asset-type")]
)
def test_an_asset_must_decode_as_what_the_pack_says(change, rule):
    content = mural(assets={"logo": image()})
    assert rules(content) == []
    assert rules(replace(content, assets={"logo": {"*": replace(content.asset("logo"), **change)}})) == [rule]


def test_pins_must_resolve_and_not_lead_back():
    other = arena_content(id="other")
    content = arena_content(deps=[other])
    assert rules(content) == []
    assert rules(replace(content, deps={})) == ["wrong-pin"]
    earlier = arena_content(title="An earlier revision")
    assert rules(replace(content, deps={other.item: replace(other, deps={earlier.item: earlier})})) == [
        "dependency-cycle"
    ]


def with_budget(points, *blocks):
    """The bare arena costs 1 for its floor, and a door 3, weather 8 and a light 1 on the low tier."""

    def change(profile):
        prices = {"map.solid": 1, "map.door": 3, "map.weather": 8, "map.art": 1}
        for spec in profile["blocks"]:
            for each in (spec, *spec.get("modes", {}).values()):
                each["cost"] = {"low": prices.get(spec["type"], 0), "medium": 0, "high": 0}
        profile["budgets"]["cost"]["map"]["low"] = points

    return run_gate(arena_content(*blocks, profile=profile_with(change))).check("cost")


def rain(id="rain", **p):
    return block(id, "map.weather", kind="rain", **p)


def test_going_over_budget_names_the_costliest_blocks():
    blocks = light(), door(), rain(droppable=False)
    assert with_budget(13, *blocks).status == "pass"
    (finding,) = with_budget(12, *blocks).findings
    assert (finding.rule, finding.path) == ("over-budget", "/blocks/5")
    assert "13 on the low tier. The costliest blocks are rain (8), door (3)" in finding.found


def test_only_look_parts_that_allow_it_are_dropped_and_no_more_than_needed():
    blocks = light(droppable=True), door(), rain(droppable=True)
    assert [with_budget(points, *blocks).rows[0]["dropped"] for points in (13, 12, 4)] == [
        "",
        "rain",
        "rain, lamp",
    ]
    assert [with_budget(points, *blocks).status for points in (4, 3)] == ["pass", "fail"]


def test_a_sim_part_is_never_dropped_whatever_its_profile_says():
    def change(profile):
        spec = next(spec for spec in profile["blocks"] if spec["type"] == "map.door")
        spec["behaviours"].append({"use": "detail", "slots": {"droppable": {"const": True}}})
        spec["cost"]["low"] = 601

    assert rules(arena_content(door(), profile=profile_with(change))) == ["over-budget"]


def test_what_a_tier_never_shows_is_free_and_what_it_may_show_is_not():
    assert (
        with_budget(1, rain(droppable=False), block("if", "cond", show=["rain"], fromTier="medium")).status
        == "pass"
    )
    assert (
        with_budget(1, rain(droppable=False), block("if", "cond", show=["rain"], odds="1%")).status == "fail"
    )


def test_the_dearest_gore_level_counts():
    blocks = [
        rain("a", droppable=False) | {"gore": ["low"]},
        rain("b", droppable=False) | {"gore": ["extreme"]},
        light(),
    ]
    assert [with_budget(points, *blocks).status for points in (10, 9)] == ["pass", "fail"]


def test_logic_caps_hold():
    content = arena_content(plate("a"), nodes=[node("n", "counter")], wires=["a.down>n.up"])
    assert rules(under(content, lambda profile: profile["limits"].update(stateBytes=2))) == []
    assert rules(under(content, lambda profile: profile["limits"].update(stateBytes=1))) == ["logic-cap"]


def longest(one):
    return formula(f"abs(alive * {one} + {' + '.join([one] * 14)})", one)


def test_sim_formulas_have_1024_nodes_a_step():
    def check(count):
        lifts = (
            block(f"lift-{n}", "map.mover", at=["0m", "8m"], path=[["1m", "0m"]], speed=longest("0.1m/s"))
            for n in range(count)
        )
        return check_formulas(arena_content(*lifts))

    assert check(32).status == "pass"
    (finding,) = check(33).findings
    assert finding.rule == "formula-budget"
    assert "1,056 `sim` nodes a step. The most are in lift-0 (32)" in finding.found


def test_look_formulas_of_pinned_packs_count_towards_2048_nodes_a_frame():
    lamps = [light(f"lamp-{n}", radius=longest("0.1m")) for n in range(64)]
    assert rules(arena_content(*lamps)) == []
    assert rules(arena_content(*lamps, deps=[arena_content(lamps[0], id="other")])) == ["formula-budget"]


def ledge_by_bumper(otherwise):
    ledge = block("ledge", "map.solid", x0="1m", y0="5.7m", x1="5m", y1="6m", oneWay=True)
    bumper = block("bumper", "map.bumper", at=["0m", "0m"], height=formula("7m + alive * 1cm", otherwise))
    return arena_content(ledge, bumper, block("upstairs", "map.spawns", points=[["2m", "6m"], ["4m", "6m"]]))


def test_a_map_that_passes_only_while_formulas_are_on_fails():
    assert run_gate(ledge_by_bumper("7m")).findings == []
    report = run_gate(ledge_by_bumper("1m"))
    assert [check.name for check in report.checks if check.status == "fail"] == ["formulas-off"]
    assert report.findings[0].found.startswith("With formulas off: ")


def sign(text, *blocks, **p):
    words = block("sign", "map.art", kind="sign", text=text, at=["0m", "3m"], **p)
    return arena_content(words, *blocks, assets={"face": font()} if p else None)


def test_text_needs_its_glyphs():
    assert rules(sign("Mind the\ngap!", font="face")) == []
    (finding,) = run_gate(sign("Mind the 틈", font="face")).findings
    assert (finding.rule, finding.path) == ("missing-glyph", "/blocks/3/p/text")
    assert "틈 (U+D2C8)" in finding.found


def test_translations_and_every_gore_level_need_glyphs_too():
    def words(french):
        return block(
            "words",
            "strings",
            entries=[{"name": "hi", "text": "Hi", "translations": [{"language": "fr", "text": french}]}],
        )

    assert rules(sign({"use": "words.hi"}, words("Salut"), font="face")) == []
    assert rules(sign({"use": "words.hi"}, words("Ça va"), font="face")) == ["missing-glyph"]
    assert rules(sign({"gore": {"low": "Ow", "medium": "Ow", "extreme": "Aïe"}}, font="face")) == [
        "missing-glyph"
    ]


def test_what_needs_the_real_game_is_not_checked():
    report = run_gate(sign("틈"))
    assert [check.name for check in report.checks if check.status == "not checked"] == [
        "glyphs",
        "frame-time",
        "builtin-match",
    ]
    assert report.passed


def test_the_report_lists_what_was_not_modelled():
    content = arena_content(
        block("wind", "map.ambience", kind="stock", sound="wind"), light(droppable=True), light("b")
    )
    assert run_gate(content).not_modelled == ("wind", "lamp.droppable")


def crowned(by):
    blocks = [
        block("item", "cos.item", kind="outfit"),
        block("hat", "cos.art", model="builtin:crown", joint="head", scale=3),
        block("vary", "variance", blocks=["hat"], parameter="scale", by=by),
    ]
    return content_of(document("skin", blocks))


def test_variance_cannot_slip_past_a_cap():
    assert run_gate(crowned("1%")).findings == []
    report = run_gate(crowned("50%"))
    assert report.check("variations").status == "fail"


def test_a_report_survives_json():
    report = run_gate(ledge_by_bumper("1m"))
    assert Report.from_json(report.to_json()) == report


def test_what_a_weak_phone_leaves_out_is_gated_too():
    def report(tier):
        bow = block("bow", "perf.pose", keys=[{"at": "0s", "value": {"pose": "builtin:kneel"}}])
        blocks = [block("kind", "perf.kind", length="2s"), bow, block("ease", "perf.blend")]
        return run_gate(
            content_of(document("taunt", [*blocks, block("if", "cond", show=["ease"], fromTier=tier)]))
        )

    assert report("low").findings == []
    assert [check.name for check in report("medium").checks if check.status == "fail"] == ["variations"]
