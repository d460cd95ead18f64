import math

from hypothesis import given
from hypothesis import strategies as st

from packs.base.arctangent import atan2
from packs.base.trig import HALF_TURN, QUARTER_TURN, TURN, cos, rotate, sin

coordinates = st.integers(-(10**6), 10**6)


def test_every_sine_is_the_nearest_q16_value():
    assert all(
        sin(angle) == round(math.sin(angle * math.tau / TURN) * 65536) for angle in range(-9, TURN + 9)
    )


def test_quarter_turns_are_exact():
    assert [cos(n * QUARTER_TURN) for n in range(4)] == [65536, 0, -65536, 0]
    assert rotate(3000, 1000, QUARTER_TURN) == (-1000, 3000)
    assert (atan2(0, 0), atan2(0, -5), atan2(-5, 0)) == (0, HALF_TURN, -QUARTER_TURN)


@given(coordinates, coordinates)
def test_atan2_is_within_half_a_step(y, x):
    error = atan2(y, x) - math.atan2(y, x) / math.tau * TURN
    assert min(abs(error), abs(abs(error) - TURN)) <= 0.500001
