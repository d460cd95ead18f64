"""The graph against the fighter's numbers, on maps that nobody designed."""

import random
from itertools import pairwise

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.playtest.match import Match
from tests.support.maps import FLOOR, content, solid, spawns

# Those that leave a way up from the floor.
SEEDS = [0, 3, 5, 6, 7, 9, 11, 16, 18, 19]
FRAME = (-12, -2, 12, 14)


def jumble(seed, count=14):
    draw = random.Random(seed).randint
    blocks = []
    for number in range(count):
        x, y = draw(-70, 90) / 10, draw(19, 25 + 5 * number) / 10
        width, height = (draw(2, 10), draw(10, 50)) if number % 3 == 2 else (draw(10, 60), draw(2, 8))
        blocks.append(solid(f"block-{number}", x, y, x + width / 10, y + height / 10, oneWay=number % 5 == 4))
    return content(FLOOR, spawns((-9.6, 0)), *blocks, frame=FRAME)


def walls(model):
    return [block.shape.bounds for block in model.having("body") if block.is_solid]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_link_passes_through_a_solid_or_outruns_the_fighter(seed):
    model = MapModel(jumble(seed))
    fighter, graph = model.fighter, build_graph(model)
    assert graph.links
    for link in graph.links:
        assert link.source.x0 <= link.start <= link.source.x1
        assert link.target.x0 <= link.end <= link.target.x1
        assert max(y for _, _, y in link.path) <= link.source.y + fighter.jump_height
        for (then, x0, y0), (now, x1, y1) in pairwise(link.path):
            assert abs(x1 - x0) * 60 <= fighter.run_speed * (now - then)
            # A step is a move up or down, and then one across.
            up = fighter.box(x0, min(y0, y1))._replace(y1=max(y0, y1) + fighter.height)
            across = fighter.box(min(x0, x1), y1)._replace(x1=max(x0, x1) + fighter.half_width)
            assert not [wall for wall in walls(model) if wall.overlaps(up) or wall.overlaps(across)]


def explore(model):
    """The heights and places at which a plain fighter, moved three ticks at a time, can stand.

    It jumps nearly as high as the real one and runs slower, so the graph must reach all that it does.
    """
    fighter, frame, solids = model.fighter, model.frame, walls(model)
    tops = [block.shape.bounds for block in model.having("body")]
    stride, gravity = 250, fighter.gravity * 9 // 3600
    leap = int((2 * gravity * fighter.jump_height * 0.97) ** 0.5) + gravity // 2

    def free(x, y):
        return frame.contains(x, y) and not any(wall.overlaps(fighter.box(x, y)) for wall in solids)

    seen, waiting, stood = set(), [(-9500, 0, 0)], set()
    while waiting:
        state = x, y, speed = waiting.pop()
        if state in seen or not free(x, y):
            continue
        seen.add(state)
        under = [top.y1 for top in tops if top.x0 - fighter.half_width < x < top.x1 + fighter.half_width]
        moves = [(y + speed - gravity, max(speed - gravity, -1000))]
        if y in under and speed <= 0:
            stood.add((x, y))
            moves = [(y, 0), (y + leap - gravity, leap - gravity)]
        for to, then in moves:
            if landed := [top for top in under if to <= top < y]:
                to, then = max(landed), 0
            if free(x, to):
                waiting += [(x + dx, to, then) for dx in (-stride, 0, stride)]
    return stood


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_the_graph_reaches_all_that_a_search_of_every_move_does(seed):
    model = MapModel(jumble(seed))
    reachable, stood = build_graph(model).reachable, explore(model)
    assert len({y for _, y in stood}) > 1
    assert [(x, y) for x, y in stood if not any(s.y == y and s.x0 <= x <= s.x1 for s in reachable)] == []


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_bots_keep_to_the_graph(seed):
    match = Match(jumble(seed), seed=seed, pace="chaos")
    for tick in range(900):
        match.run_to(tick)
        assert all(bot.surface is None or bot.surface in match.graph.reachable for bot in match.bots)
    assert match.metrics.to_json()["deaths"] == 0
