from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packs.base.findings import Refusal
from packs.base.units import LARGEST, UNITS, format_quantity, parse_quantity


@pytest.mark.parametrize(
    ("text", "unit", "stored"),
    [
        ("1.2s", "time", 72),
        ("250ms", "time", 15),
        ("72t", "time", 72),
        ("0s", "time", 0),
        ("25ms", "time", 2),
        ("1.5m", "length", 1500),
        ("1.5 m", "length", 1500),
        ("1.5\u00a0m", "length", 1500),
        ("150cm", "length", 1500),
        ("1.5e3mm", "length", 1500),
        ("+.5m", "length", 500),
        ("−2m", "length", -2000),
        ("0.5mm", "length", 1),
        ("-0.5mm", "length", -1),
        ("2.5mm", "length", 3),
        # As binary floats, these two fall on the other side of the tie.
        ("1.0005m", "length", 1001),
        ("0.49999999999999999999mm", "length", 0),
        ("90deg", "angle", 16384),
        ("90°", "angle", 16384),
        ("0.25turn", "angle", 16384),
        ("1deg", "angle", 182),
        ("3m/s", "length/s", 3000),
        ("3 m / s", "length/s", 3000),
        ("90deg/s", "angle/s", 16384),
        ("9.8m/s2", "length/s/s", 9800),
        ("0.35", "plain", 3500),
        ("35%", "plain", 3500),
    ],
)
def test_a_quantity_is_stored_as_an_integer(text, unit, stored):
    assert parse_quantity(text, unit) == stored


@pytest.mark.parametrize(
    ("text", "unit", "rule", "hint"),
    [
        ("4", "length", "missing-unit", '"4m"'),
        ("4s", "length", "wrong-unit", '"4m"'),
        ("3m", "length/s", "wrong-unit", '"3m/s"'),
        ("4CM", "length", "wrong-unit", '"4cm"'),
        ("1,5m", "length", "decimal-comma", '"1.5m"'),
        ("1,500mm", "length", "decimal-comma", '"1500mm"'),
        ("16ms", "time", "under-one-tick", '"1t"'),
        ("0.9t", "time", "under-one-tick", '"1t"'),
        ("NaN", "plain", "bad-quantity", "0.35"),
        ("", "length", "bad-quantity", '"1.5m"'),
        ("٣m", "length", "bad-quantity", '"1.5m"'),
        ("1e999m", "length", "out-of-range", "smaller"),
        pytest.param("9" * 100_000 + "m", "length", "bad-quantity", '"1.5m"', id="very long"),
    ],
)
def test_a_wrong_quantity_is_refused_with_what_to_write(text, unit, rule, hint):
    with pytest.raises(Refusal) as refusal:
        parse_quantity(text, unit)
    (finding,) = refusal.value.findings
    assert finding.rule == rule
    assert hint in finding.hint


@given(st.decimals(-1000, 1000, places=6))
def test_lengths_round_as_decimal_arithmetic_does(metres):
    assert parse_quantity(f"{metres}m", "length") == (metres * 1000).quantize(Decimal(1), ROUND_HALF_UP)


@given(st.integers(-LARGEST, LARGEST), st.sampled_from(UNITS))
def test_formatting_parses_back(value, unit):
    assert parse_quantity(format_quantity(value, unit), unit) == value


def test_formatting_is_as_an_author_would_write():
    values = [(1500, "length"), (-50, "length"), (72, "time"), (7, "time"), (182, "angle"), (3500, "plain")]
    assert [format_quantity(*each) for each in values] == ["1.5m", "-0.05m", "1.2s", "7t", "1deg", "0.35"]
