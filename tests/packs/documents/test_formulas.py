import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packs.base.rules import all_rules
from packs.documents.compiler.formulas.parser import rename_id_in_formula
from packs.review.format_values import formula_text
from packs.runtime.values import Env, evaluate
from tests.support.arenas import arena, arena_content, belt, block, formula, light, node
from tests.support.documents import content_of, findings_of

NODES = [node("hits", "counter"), node("round-clock", "timer", duration="9s")]


def with_speed(expr):
    return arena(belt(formula(expr, "1m/s")), nodes=NODES)


def compiled(expr):
    return content_of(with_speed(expr)).blocks[-1].p["speed"]


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ("1m/s + 2 * 0.5m/s", 2000),
        ("(1 + 2) * 0.5m/s", 1500),
        ("4m/s - 1m/s - 1m/s", 2000),
        ("8m / 2s / 2", 2000),
        ("-alive * 1m/s", -3000),
        ("1m/s - -1m/s", 2000),
        ("div(add(1m, 2m), mul(2, 1s))", 1500),
        ("lerp(0m/s, 4m/s, 25%)", 1000),
        ("abs(min(-1m/s, max(-2m/s, -3m/s)))", 2000),
        ("90deg / 1turn * 4m/s", 1000),
        ("2m/s2 * time", 1000),
        ("1m / (alive - 3) / 1s", 0),
        ("counter(hits) * 1m/s", 2000),
        ("1m / timer( round-clock )", 500),
        ("distance(floor, belt) / 2s", 1250),
    ],
)
def test_a_formula_means_what_it_says(expr, expected):
    inputs = {
        "alive": 3,
        "time": 30,
        "counter(hits)": 2,
        "timer(round-clock)": 120,
        "distance(floor,belt)": 2500,
    }
    assert evaluate(compiled(expr), Env(inputs=inputs)) == expected
    assert compiled(formula_text(compiled(expr))) == compiled(expr)


def test_spacing_and_the_spelling_of_units_leave_the_hash_alone():
    spellings = [
        "1.5m/s*alive+1m/1.2s",
        " 150 cm/s * (alive)\n+ 1000mm / 72t",
        "add(1500mm/s * alive, 1m / 1200ms)",
    ]
    assert len({content_of(with_speed(expr)).hash for expr in spellings}) == 1


@pytest.mark.parametrize(
    ("expr", "rule", "hint"),
    [
        ("2 + alive * 1m/s", "formula-units", "2m/s"),
        ("alive", "formula-units", "alive * 1m/s"),
        ("alive + 1", "formula-units", "(alive + 1) * 1m/s"),
        ("distance(floor, belt)", "formula-units", "distance(floor, belt) / 1s"),
        ("time * 1m", "formula-units", "time * 1m / 1s / 1s"),
        ("clamp(alive * 1m/s, 0, 5m/s)", "formula-units", "0m/s"),
        ("lerp(1m/s, 2m/s, time)", "formula-units", "time / 1s"),
        ("1m/s + 2s", "formula-units", "a speed"),
        ("alve * 1m/s", "formula-input", "Write alive"),
        ("Alive * 1m/s", "formula-input", "Write alive"),
        ("health * 1m/s", "formula-input", "alive"),
        ("tier * 1m/s", "formula-input", "only `look`"),
        ("hits * 1m/s", "formula-input", "counter(hits)"),
        ("counter * 1m/s", "formula-input", "counter(ID)"),
        ("counter(hit) * 1m/s", "formula-input", "hits"),
        ("counter(round-clock) * 1m/s", "formula-input", "hits"),
        ("distance(floor, frame) / 1s", "formula-input", "anchors"),
        ("sin(time) * 1m/s", "formula-input", "curve"),
        ("clmp(alive * 1m/s, 0m/s, 1m/s)", "formula-syntax", "clamp"),
        ("min(1,5m/s, 2m/s)", "formula-syntax", "not a comma"),
        ("1,5m/s", "formula-syntax", "with a point"),
        ("alive > 2", "formula-syntax", "step(edge, x)"),
        ("2alive", "formula-syntax", "2 * alive"),
        ("(1m/s", "formula-syntax", "closing bracket"),
        ("", "formula-syntax", "a number"),
        ("2 × 1m/s", "formula-syntax", "*"),
        ("32768m/s", "formula-constant", "smaller"),
        ("-32767.1m/s", "formula-constant", "smaller"),
        ("0.000001 * 1m/s", "formula-constant", "round to zero"),
        ("(" * 999 + "1m/s" + ")" * 999, "formula-too-big", "Simplify"),
        ("-" * 3000 + "1m/s", "formula-too-big", "Simplify"),
        ("1+" * 2000 + "1", "formula-too-big", "Simplify"),
        ("1+" * 99_999 + "1", "formula-too-big", "Simplify"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_fix(expr, rule, hint):
    (finding,) = findings_of(with_speed(expr))
    assert (finding.rule, finding.path) == (rule, "/blocks/3/p/speed/expr")
    assert hint in finding.hint
    assert finding.line


def test_the_largest_constant_is_accepted():
    assert compiled("32767m/s").nodes[0].value == 32767 << 16


def test_32_nodes_are_accepted_and_33_refused():
    terms = " + ".join(["1m/s"] * 16)
    assert len(compiled(f"abs({terms})").nodes) == 32
    (finding,) = findings_of(with_speed(f"{terms} + 1m/s"))
    assert (finding.rule, finding.found) == ("formula-too-big", "A formula of 33 nodes")


def test_64_formulas_are_accepted_and_65_refused():
    lamps = [light(f"lamp-{n}", radius=formula("alive * 1m", "1m")) for n in range(65)]
    assert findings_of(arena(*lamps[:64])) == []
    assert [finding.found for finding in findings_of(arena(*lamps))] == ["65 formulas"]


def test_else_is_mandatory():
    (finding,) = findings_of(arena(belt({"expr": "alive * 1m/s"})))
    assert finding.path == "/blocks/3/p/speed/else"


def test_a_whole_number_may_be_a_formula():
    saw = block("saw", "map.saw", at=["0m", "6m"], damage=formula("alive * 2.5", 10))
    assert evaluate(arena_content(saw).blocks[-1].p["damage"], Env(inputs={"alive": 3})) == 8


def test_a_block_of_unknown_type_causes_no_second_finding():
    source = arena(belt(formula("counter(hits) * 1m/s", "1m/s")), nodes=[node("hits", "countr")])
    assert [finding.rule for finding in findings_of(source)] == ["unknown-type"]


def test_renaming_touches_ids_and_not_inputs_of_the_same_name():
    text = "abs(time) + timer( time ) + distance(time-2,time)"
    assert (
        rename_id_in_formula(text, "time", "clock") == "abs(time) + timer( clock ) + distance(time-2,clock)"
    )


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*"()+-*/,.% 0７é", "1m", "2s", "/s", "alive", "min", "lerp", "counter", "hits"])
    )
)
def test_no_text_breaks_the_parser(pieces):
    assert all(finding.rule in all_rules() for finding in findings_of(with_speed("".join(pieces))))


@pytest.mark.parametrize(
    ("expr", "advice"),
    [
        ("sin(time * 4) * 1m/s", "curve(wave)"),
        ("cos(time) * 1m/s", "curve(wave)"),
        ("sqrt(alive) * 1m/s", "no powers or roots"),
        ("lever.on ? 1m/s : 2m/s", "lerp(WHEN_OFF, WHEN_ON, counter(ID))"),
        ("switch-a.on * 1m/s", "lerp(WHEN_OFF, WHEN_ON, counter(ID))"),
        ("bin(1m/s, 2m/s)", "Use a listed operation"),
        ("clmap(1m/s, 2m/s, 3m/s)", "Write clamp."),
    ],
)
def test_a_habit_from_another_language_is_answered_with_ours(expr, advice):
    (finding,) = findings_of(with_speed(expr))
    assert advice in finding.hint
