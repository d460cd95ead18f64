"""Seeded properties of the fighter and the playthrough. `benchmarks/playthrough.py` runs them on 300 maps."""

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.analysis.step_budget import Budget
from packs.gate.maps.playthrough import check_playthrough
from tests.support.documents import content_of
from tests.support.fair_maps import OBSTACLES, course_of, fair_map
from tests.support.random_buttons import faults_under_random_buttons, jumble
from tests.support.steering import arrives


def playthrough_of(content, budget=None):
    return check_playthrough(build_graph(MapModel(content)), budget or Budget())


@pytest.mark.parametrize("obstacle", OBSTACLES, ids=lambda obstacle: obstacle.__name__)
def test_each_fair_obstacle_has_a_replay_both_ways(obstacle):
    content = content_of(course_of([obstacle], seed=1))
    check = playthrough_of(content)
    assert check.warnings == ()
    assert [(row["from"], row["to"]) for row in check.rows[:2]] == [(0, 1), (1, 0)]
    assert all(arrives(content, row) for row in check.rows)


@pytest.mark.parametrize("seed", range(5))
def test_every_replay_of_a_random_fair_map_arrives(seed):
    content = content_of(fair_map(seed))
    check = playthrough_of(content)
    assert check.rows and check.warnings == ()
    assert all(arrives(content, row) for row in check.rows)


def test_every_replay_of_a_jumble_arrives():
    rows_played = 0
    for seed in range(5):
        content = content_of(jumble(seed))
        rows = playthrough_of(content, Budget(300_000)).rows
        assert all(arrives(content, row) for row in rows)
        rows_played += len(rows)
    assert rows_played >= 3


@pytest.mark.parametrize("seed", range(12))
def test_random_buttons_never_put_a_fighter_inside_a_solid_or_through_a_wall(seed):
    assert list(faults_under_random_buttons(content_of(jumble(seed)), seed, ticks=600)) == []
