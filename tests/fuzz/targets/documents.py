"""Valid documents with extreme values, through all that an author, the registry and a reviewer do with one."""

import json
from contextlib import suppress

from packs.base.findings import Refusal
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.gate.report import Report
from packs.gate.run import run_gate
from packs.model.content import Content
from packs.packing.opening import open_pack
from packs.playtest.map_values import block_readings
from packs.playtest.match import Match
from packs.preview.kinds import reel_of
from packs.preview.output import still
from packs.preview.reel import Options
from packs.review.diff import diff
from packs.review.explain import explain
from packs.review.lint import lint
from tests.fuzz.inventing import invent_document
from tests.fuzz.target import Target
from tests.fuzz.workshop import PROFILE, Workshop, built_of, template

_TICKS = 45
_SIZE = (96, 54)


def run(data: bytes) -> None:
    built = built_of(data)
    content = built.content
    assert open_pack(content.hash, profile=PROFILE, packs=Workshop(content)).document == content.document
    # These have an answer for every valid document, so here even a Refusal is a fault.
    try:
        _review(content)
        # The gate takes longer than all the rest together.
        if int(content.hash[0], 16) % 3 == 0:
            report = run_gate(content, built.scenarios)
            assert Report.from_json(json.loads(report.to_bytes())).to_bytes() == report.to_bytes()
    except Refusal as refusal:
        raise AssertionError(f"A valid document was refused: {refusal}") from refusal
    if content.document.kind == "map":
        with suppress(Refusal):
            _play(content)
    _preview(content)


def _review(content: Content) -> None:
    plain = template(content.document.kind)
    lint(content)
    for words in (explain(content), diff(plain, content), diff(content, plain)):
        json.dumps(words.to_json(), ensure_ascii=False, allow_nan=False).encode()
    assert not diff(content, content).changes


def _play(content: Content) -> None:
    match = Match(content)
    match.run_to(_TICKS)
    json.dumps(match.metrics.to_json(), allow_nan=False)
    for actor in match.world.blocks:
        block_readings(actor)


def _preview(content: Content) -> None:
    # The hash picks the options, so that an input fails the same way each time.
    pick = int(content.hash, 16)
    options = Options(
        gore=GORE_LEVELS[pick % 3],
        tier=TIERS[pick // 3 % 3],
        cam=(None, "fit", "follow")[pick // 9 % 3],
        nav=pick // 27 % 4 == 0,
    )
    reel = reel_of(content, options)
    end = _TICKS if reel.endless else reel.length
    for tick in (0, 1, end // 3, end):
        reel.scene(tick)
    for tick in (min(reel.poster, end), pick % (end + 1)):
        still(reel, tick, _SIZE)


# A map may take half a minute before it is too intricate, and is modelled four times: gated, played and drawn twice.
TARGET = Target(run=run, invent=invent_document, patience=120)
