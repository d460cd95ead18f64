from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packs.base.findings import Refusal
from registry.releases.plans import DEFAULT_PLAN, Plan, Stage
from tests.registry.releases.helpers import refused


@pytest.mark.parametrize(
    "text",
    ["10% for 24h, 100%", "10 % for 24 hours, then everyone", "10% 1d;100%", " 10.0%  1440min\r\n100%\n"],
)
def test_the_default_plan_as_people_write_it(text):
    assert Plan.parse(text) == DEFAULT_PLAN


def test_a_stage_may_be_a_hundredth_of_a_percent_and_wait_for_loads():
    assert Plan.parse("0.01% for 90m and 200 loads, 100%").stages[0] == Stage(1, timedelta(minutes=90), 200)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "10% for 24h",
        "10%, 100%",
        "0% for 1h, 100%",
        "50% for 1h, 10% for 1h, 100%",
        "10% for 1h, 101%",
        "10% for 91d, 100%",
        "10% for 1h, 100% for 1h",
        "0,5% for 1h, 100%",
        ", ".join(f"{share}% for 1h" for share in range(1, 100)) + ", 100%",
    ],
)
def test_a_plan_that_makes_no_sense_is_refused(text):
    with refused("bad-plan"):
        Plan.parse(text)


@given(
    st.dictionaries(
        st.integers(1, 9999), st.tuples(st.integers(1, 90 * 86400), st.integers(0, 10**6)), max_size=9
    )
)
def test_any_plan_survives_text_and_json(stages):
    early = [
        Stage(share, timedelta(seconds=seconds), loads) for share, (seconds, loads) in sorted(stages.items())
    ]
    plan = Plan((*early, Stage(10_000)))
    assert Plan.parse(str(plan)) == Plan.from_json(plan.to_json()) == plan


@given(st.lists(st.sampled_from([*"0159%,. dhms", " for ", " loads", "100%", "9999999", "٣"])).map("".join))
def test_any_text_is_a_plan_or_a_refusal(text):
    with suppress(Refusal):
        assert 0 < Plan.parse(text).final_share <= 10_000
