import json

import pytest

from packs.base.rules import rules_by_area
from packs.review.lint import lint
from tests.support.arenas import arena, arena_content, belt, block, door, formula, light, node, plate, switch
from tests.support.documents import content_of, document
from tests.support.media import image
from tests.support.studio import ok, studio


def opened_by(*nodes, wires):
    return arena_content(plate("a"), door(), nodes=nodes, wires=wires)


def logo(used):
    art = block("art", "map.art", kind="image", image="logo", at=["0m", "3m"], width="2m")
    return arena_content(*[art] * used, assets={"logo": image()})


def skin(used):
    clock = block("clock", "film.clock", length="2s")
    cast = [block(role, "film.cast", role=role, x=x) for role, x in (("killer", "-1m"), ("victim", "1m"))]
    film = content_of(document("film", [clock, *cast]))
    premium = block("premium", "cos.premium", **{"film": film.item} if used else {})
    return content_of(document("skin", [block("item", "cos.item", kind="outfit"), premium]), deps=[film])


def taunt(at):
    return content_of(
        document(
            "taunt", [block("kind", "perf.kind", length="2s"), block("hi", "perf.words", text="Hi", at=at)]
        )
    )


def ledge(x0, id="ledge"):
    return block(id, "map.solid", x0=f"{x0}m", y0="1m", x1=f"{x0 + 2}m", y1="2m")


def palette(*names):
    return block("colours", "palette.set", colours=[{"name": name, "colour": "#ff8800"} for name in names])


def script(at, **cue):
    return arena_content(block("script", "map.timeline", repeat="5s", cues=[{"at": at, "name": "go", **cue}]))


def machine(*transitions):
    ways = [{"to": "open", "on": "go"}, *transitions]
    states = node("m", "machine", states=["shut", "open", "jammed"], transitions=ways)
    return opened_by(states, wires=["a.down>m.go", "m.open>door.open"])


def counted_to(target):
    return opened_by(node("n", "counter", max=2, target=target), wires=["a.down>n.up", "n.reached>door.open"])


GUST = block("gust", "rng.stream")
ACCENT = light(colour={"use": "colours.accent"})
DIRECT = ["a.pressed>door.open"]
# A rule, where it points, content that breaks it, and a near twin that does not.
CASES = [
    (
        "unused-parameter",
        "/blocks/3/p/speed",
        lambda right: arena_content(
            block(
                "saw", "map.saw", at=["0m", "4m"], speed="9m/s", **{"path": [["2m", "0m"]]} if right else {}
            )
        ),
    ),
    ("unused-asset", "/assets/logo", lambda right: logo(right)),
    ("unused-pin", "/deps/film~1sample", skin),
    (
        "unused-shared",
        "/blocks/3",
        lambda right: arena_content(
            GUST, belt(formula(f"{'random(gust)' if right else 'alive'} * 1m/s", "1m/s"))
        ),
    ),
    (
        "unused-shared",
        "/blocks/3/p/colours/0",
        lambda right: arena_content(palette("accent"), ACCENT if right else light()),
    ),
    (
        "repeated-name",
        "/blocks/3/p/colours/1/name",
        lambda right: arena_content(palette("accent", "b" if right else "accent"), ACCENT),
    ),
    (
        "constant-formula",
        "/blocks/3/p/speed/expr",
        lambda right: arena_content(belt(formula(f"{'alive' if right else 2} * 1m/s", "1m/s"))),
    ),
    (
        "constant-formula",
        "/blocks/3/p/speed/expr",
        lambda right: arena_content(belt(formula(f"{4 if right else 5}m/s + alive * 1m/s", "1m/s"))),
    ),
    ("duplicate-block", "/blocks/4", lambda right: arena_content(ledge(0), ledge(3 if right else 0, "copy"))),
    ("outside-frame", "/blocks/3", lambda right: arena_content(ledge(9 if right else 11))),
    ("after-the-end", "/blocks/1", lambda right: taunt("1.9s" if right else "2s")),
    ("after-the-end", "/blocks/3/p/cues/0/at", lambda right: script("4s" if right else "6s", phase=1)),
    ("unwired-trigger", "/blocks/3/p/cues/0", lambda right: script("1s", **{"phase": 1} if right else {})),
    (
        "unwired-trigger",
        "/blocks/3",
        lambda right: arena_content(switch("s"), belt("1m/s"), wires=["s.on>belt.run"] * right),
    ),
    ("never-runs", "/blocks/3", lambda right: opened_by(wires=DIRECT) if right else arena_content(door())),
    (
        "never-runs",
        "/blocks/3",
        lambda right: arena_content(block("storm", "map.event", **{"at": "1s"} if right else {})),
    ),
    (
        "unused-node",
        "/logic/nodes/0",
        lambda right: opened_by(node("n", "start"), wires=DIRECT + ["n.out>door.toggle"] * right),
    ),
    (
        "unwired-input",
        "/logic/nodes/0",
        lambda right: opened_by(
            node("n", "latch"), wires=[*DIRECT, "n.on>door.open"] + ["a.up>n.set"] * right
        ),
    ),
    (
        "unreachable-state",
        "/logic/nodes/0/p/states/2",
        lambda right: machine(*[{"to": "jammed", "after": "9s"}] * right),
    ),
    (
        "never-changes",
        "/logic/nodes/0",
        lambda right: arena_content(
            plate("a"),
            belt(formula("lerp(1m/s, 2m/s, counter(n))", "1m/s")),
            nodes=[node("n", "counter", min=0, max=1)],
            wires=["a.up>n.down"] + ["a.down>n.up"] * right,
        ),
    ),
    ("never-on", "/logic/wires/1", lambda right: counted_to(2 if right else 3)),
    (
        "doubtful-glyph",
        "/blocks/3/p/text",
        lambda right: arena_content(
            block(
                "sign",
                "map.art",
                kind="sign",
                at=["0m", "3m"],
                text="Bravo… 好 © 9°" if right else "Bravo 👏",
            )
        ),
    ),
]


@pytest.mark.parametrize(("rule", "path", "content"), CASES)
def test_each_rule_has_a_fixture_and_a_clean_twin(rule, path, content):
    assert [(finding.rule, finding.path) for finding in lint(content(False))] == [(rule, path)]
    assert lint(content(True)) == []


def test_no_rule_is_without_a_fixture():
    assert {rule for rule, _, _ in CASES} == set(rules_by_area()["lint"])


def test_a_counter_that_only_a_formula_reads_is_used():
    driven = belt(formula("counter(n) * 1m/s", "1m/s"))
    assert lint(arena_content(plate("a"), driven, nodes=[node("n", "counter")], wires=["a.down>n.up"])) == []


def test_the_command_warns_with_a_line_where_validate_says_nothing(tmp_path):
    file = tmp_path / "map.json"
    file.write_text(json.dumps(arena(switch("lever")), indent=1))
    ok("validate", file)
    answer = studio("lint", file)
    assert (answer.code, answer.rules) == (2, ["unwired-trigger"])
    assert answer.warnings[0]["line"] > 1
    assert "lever.on" in answer.warnings[0]["hint"]


def test_frames_that_differ_by_gore_level_use_their_frame_time():
    frames = {"gore": {"low": [0], "medium": [0, 1], "extreme": [1, 0]}}
    sheet = {"width": 24, "height": 32}
    where = {"at": ["0m", "3m"], "width": "2m"}
    art = block(
        "art", "map.art", kind="image", image="logo", sheet=sheet, frames=frames, frameTime="1s", **where
    )
    assert lint(arena_content(art, assets={"logo": image()})) == []
