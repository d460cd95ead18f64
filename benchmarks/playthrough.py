"""How often the playthrough misses a way that is there, and whether its replays and the fighter can be trusted."""

from collections.abc import Iterator

from benchmarks.measure import Row
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.analysis.step_budget import Budget
from packs.gate.maps.playthrough import check_playthrough
from tests.support.documents import content_of
from tests.support.fair_maps import fair_map
from tests.support.random_buttons import faults_under_random_buttons, jumble
from tests.support.steering import arrives

_MAPS = 300
_MAX_MISSED_PERCENT = 2
_TICKS_OF_BUTTONS = 600


def run() -> Iterator[Row]:
    missed = []
    replays = 0
    failed_replays = 0
    for seed in range(_MAPS):
        content = content_of(fair_map(seed))
        check = check_playthrough(build_graph(MapModel(content)), Budget())
        if check.warnings:
            missed.append(seed)
        replays += len(check.rows)
        failed_replays += len([row for row in check.rows if not arrives(content, row)])
    is_met = 100 * len(missed) < _MAX_MISSED_PERCENT * _MAPS
    yield Row(
        f"Fair maps that lack a replay, of {_MAPS}", f"{len(missed)}: seeds {missed}", "under 2 %", is_met
    )
    yield Row(f"Replays that do not arrive, of {replays:,}", str(failed_replays), "none", failed_replays == 0)

    faults = 0
    for seed in range(_MAPS):
        faults += len(list(faults_under_random_buttons(content_of(jumble(seed)), seed, _TICKS_OF_BUTTONS)))
    what = f"Ticks inside a solid or through a wall, under random buttons on {_MAPS} jumbled maps"
    yield Row(what, str(faults), "none", faults == 0)
