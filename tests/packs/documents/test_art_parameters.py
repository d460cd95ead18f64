"""Validation, `fmt`, review and the `api` of a map's art."""

import json

import pytest

from packs.base.jsonc.reader import read_json
from packs.documents.edit.fmt import format_document
from packs.engine.adoption import builtin_up_to
from packs.engine.loading import builtin_profile
from packs.model.tile_rows import Cell, read_rows, write_rows
from packs.review.diff import diff
from packs.review.sentences import Describer
from tests.support.art import image, pixels, sheet, texture, tiles
from tests.support.documents import content_of, findings_of
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block

ASSETS = {"art": pixels("rg")}
PLAIN = image("wall", "art", 0, 0, 1, 1)


def with_art(*blocks):
    return arena(FLOOR, BOTH_ENDS, PLAIN, *blocks)


def layer(*rows, **p):
    return tiles("layer", "art", (0, 0), list(rows), **p)


def test_rows_read_back_as_they_were_written():
    rows = ((Cell(12), None, Cell(0, True, True, True)), (None,), (Cell(3, vertical=True),))
    assert write_rows(rows) == ["  12    . 0dhv", "   .", "  3v"]
    assert read_rows(tuple(write_rows(rows))) == rows


@pytest.mark.parametrize("row", ["0,1", "##", "-1", "1hh", "h", "1x", "1\t2", "..", "123456", "٣", "1H"])
def test_a_cell_that_is_wrongly_written_is_one_mistake(row):
    (finding,) = findings_of(with_art(layer("0 1", f"0 {row}", row)), assets=ASSETS)
    assert (finding.rule, finding.path) == ("unknown-tile", "/blocks/4/p/rows/1")
    assert finding.found.startswith("Cell 1 of row 1 is")


def test_a_row_has_a_limit():
    assert findings_of(with_art(layer("0 " * 1024)), assets=ASSETS) == []
    assert [finding.rule for finding in findings_of(with_art(layer("0 " * 1025)), assets=ASSETS)] == [
        "too-many"
    ]


@pytest.mark.parametrize(
    ("art", "path"),
    [
        (layer("0", on="spawns"), "on"),
        (layer("0", on="layer"), "on"),
        (layer("0", on={"gore": {"low": "floor", "medium": "floor", "extreme": "wall"}}), "on/gore/extreme"),
        (texture("paint", "art", "floor", "wall"), "parts/1"),
    ],
)
def test_art_names_only_parts(art, path):
    (finding,) = findings_of(with_art(art), assets=ASSETS)
    assert (finding.rule, finding.path) == ("not-a-part", f"/blocks/4/p/{path}")


@pytest.mark.parametrize(
    "art",
    [
        layer("0"),
        texture("paint", "art", "floor"),
        block("disc", "art", kind="circle", at=(0, 0), radius=1, colour="#fff"),
        block("arch", "art", kind="arc", at=(0, 0), radius=1, colour="#fff"),
        block("trees", "elements", kind="tree", points=[(0, 0)], on="floor"),
        block("trees", "elements", kind="tree", points=[(0, 0)], layer="middle"),
        *(
            image("new", "art", 0, 0, 1, 1, **{name: value})
            for name, value in {
                "on": "floor",
                "layer": "middle",
                "fit": "repeat",
                "nineSlice": {},
                "sheet": sheet(),
                "pixelated": True,
                "mirrored": True,
            }.items()
        ),
    ],
)
def test_an_app_of_api_1_is_not_given_new_art(art):
    assert content_of(with_art(art), assets=ASSETS).api == 2
    assert "adopts" in findings_of(with_art(art), builtin_up_to(1), ASSETS)[0].hint


def test_an_image_that_uses_nothing_new_keeps_its_hash_and_its_api():
    spelt_out = image("wall", "art", 0, 0, 1, 1, fit="stretch", pixelated=False, frameTime="0.1s")
    old = content_of(with_art(), builtin_up_to(1), ASSETS)
    new = content_of(arena(FLOOR, BOTH_ENDS, spelt_out), assets=ASSETS)
    assert (new.hash, new.api) == (old.hash, 1)


def test_fmt_gives_each_row_a_line():
    source = read_json(json.dumps(with_art(layer(" 0 1h", ". ."))).encode())
    text = format_document(source, builtin_profile())
    assert '"rows": [\n        " 0 1h",\n        ". ."\n      ]' in text


def test_review_counts_tiles_and_names_the_cells_that_changed():
    old = content_of(with_art(layer("0 0 0", "1 . 1")), assets=ASSETS)
    new = content_of(with_art(layer("0 0 0", "1 0h 1 1")), assets=ASSETS)
    assert "has 5 tiles in 2 rows" in Describer(old).describe_block(old.blocks[-1])
    (change,) = diff(old, new).looks
    assert change.sentence == "layer.rows[1]: . in cell 1 is now 0h, nothing in cell 3 is now 1."
