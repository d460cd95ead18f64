"""What the tests of the gate on films, skins and taunts share."""

import copy
import re

from packs.engine.loading import builtin_profile, profile_from_json
from packs.gate.run import run_gate
from tests.support.documents import built_of
from tests.support.figures import block, film


def report_of(source, profile=None, **beside):
    built = built_of(source, profile, **beside)
    return run_gate(built.content, built.scenarios)


def faults(source, profile=None, **beside):
    """Each finding's rule, and the id of the block that it points at."""
    ids = [each["id"] for each in source["blocks"]]
    found = [
        (f.rule, re.match(r"/blocks/(\d+)", f.path)) for f in report_of(source, profile, **beside).findings
    ]
    return [(rule, match and ids[int(match[1])]) for rule, match in found]


def profile_with(change):
    source = copy.deepcopy(builtin_profile().source)
    change(source, {each["type"]: each for each in source["blocks"]})
    return profile_from_json(source)


def take(actor, *keys, id="move", gore=None):
    return block(id, "film.take", gore, actor=actor, keys=list(keys))


def flashes(step):
    return film(*(block(f"flash-{n}", "fx.flash", at=f"{10 + n * step}t") for n in range(4)))


def disc(id, radius, **p):
    return block(id, "cos.art", shapes=[{"kind": "circle", "radius": radius}], **p)
