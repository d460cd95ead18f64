"""What the tests of the checks of sight share. A match lasts 12 s here, so that they are quick."""

import io
from functools import cache

from PIL import Image

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.engine.loading import builtin_profile, profile_from_json
from packs.gate.maps.sight.checks import sight_checks
from packs.runtime.variation import with_draws
from tests.support.documents import content_of
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block

FRAME = (-12, -4, 12, 10)


@cache
def profile_with(**limits):
    source = builtin_profile().source
    map_limits = {**source["limits"]["map"], "matchTicks": 720, **limits}
    return profile_from_json({**source, "limits": {**source["limits"], "map": map_limits}})


def checks_of(*blocks, limits=None, assets=None, budget=None, frame=FRAME, **keys):
    source = arena(*blocks, FLOOR, BOTH_ENDS, frame=frame, **keys)
    content = with_draws(content_of(source, profile_with(**limits or {}), assets))
    graph = build_graph(MapModel(content))
    graph.model.budget = budget or graph.model.budget
    return {check.name: check for check in sight_checks(graph)}


def verdict(*blocks, **keys):
    """The rule of each error, and then "warning: RULE" for each warning."""
    checks = checks_of(*blocks, **keys).values()
    errors = [finding.rule for check in checks for finding in check.findings]
    return errors + [f"warning: {warning.rule}" for check in checks for warning in check.warnings]


def panel(id, x0, y0, x1, y1, colour="#ffffff", layer="front", **p):
    points = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    return block(id, "art", kind="shape", points=points, colour=colour, layer=layer, **p)


def formula(text, otherwise="0%"):
    return {"expr": text, "else": otherwise}


def blinker(ticks, id="clock", **p):
    """Its cue `go` is on for the first half of every so many ticks."""
    cues = [{"at": "0s", "name": "go", "for": f"{ticks // 2}t"}]
    return block(id, "timeline", cues=cues, repeat=f"{ticks}t", **p)


def cue(at, lasts):
    return block("cue", "timeline", cues=[{"at": at, "name": "go", "for": lasts}])


def png(colour):
    stream = io.BytesIO()
    Image.new("RGBA", (8, 8), colour).save(stream, "PNG")
    return stream.getvalue()
