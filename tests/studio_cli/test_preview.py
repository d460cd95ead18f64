import json
from pathlib import Path

import pytest
from PIL import Image

from tests.support.arenas import arena, block
from tests.support.examples import EXAMPLES
from tests.support.studio import ok, studio

SMALL = "--size", "160x90"


@pytest.fixture
def doc(tmp_path):
    path = tmp_path / "arena.json"
    path.write_text(json.dumps(arena(block("rain", "map.weather", kind="rain")), indent=1))
    return path


def drawn(doc, *flags):
    return Path(ok("preview", doc, *SMALL, *flags)["pictures"][0]["file"]).read_bytes()


def test_by_default_a_png_goes_to_the_previews_folder(doc):
    answer = studio("preview", doc)
    assert answer.outputs == [str(doc.parent / "previews" / "map-sample.png")]
    with Image.open(answer.outputs[0]) as image:
        assert (image.format, image.size, answer.json["seed"]) == ("PNG", (1280, 720), 0)


def test_every_example_has_a_picture_of_its_own(tmp_path):
    pictures = ok("preview", EXAMPLES, *SMALL, "--out", tmp_path / "all")["pictures"]
    assert {picture["item"].split("/")[0] for picture in pictures} == {"map", "film", "skin", "taunt"}
    assert len({file.read_bytes() for file in (tmp_path / "all").iterdir()}) == len(pictures)


@pytest.mark.parametrize(
    "flags",
    [("--at", "2s"), ("--cam", "follow"), ("--seed", 5), ("--tier", "low"), ("--nav",), ("--bots", 0)],
)
def test_each_flag_changes_a_maps_picture_and_nothing_else_does(doc, flags):
    assert drawn(doc, "--at", "1s") == drawn(doc, "--at", "1000ms") != drawn(doc, "--at", "1s", *flags)


def test_a_film_differs_by_gore(tmp_path):
    ok("new", "film", "shot", "--out", tmp_path / "shot.json")
    assert (
        len(
            {
                drawn(tmp_path / "shot.json", "--sheet", "--gore", gore)
                for gore in ("low", "medium", "extreme")
            }
        )
        == 3
    )


@pytest.mark.parametrize(
    ("name", "format"), [("a.gif", "GIF"), ("a.WEBP", "WEBP"), ("a.png", "PNG"), ("a.apng", "PNG")]
)
def test_an_animation_takes_its_format_from_the_ending_and_plays_in_real_time(doc, name, format):
    drawn(doc, "--animate", "--length", "0.5s", "--out", doc.with_name(name))
    with Image.open(doc.with_name(name)) as image:
        image.load()
        assert (image.format, image.size, image.n_frames, image.info["duration"]) == (
            format,
            (160, 90),
            10,
            50,
        )


def test_a_sheet_says_which_times_it_shows(doc):
    (sheet,) = ok(
        "preview", doc, "--sheet", "--frames", 4, "--at", "1s", "--length", "3s", "--size", "400x300"
    )["pictures"]
    assert sheet["times"] == ["1s", "2s", "3s", "4s"]
    with Image.open(sheet["file"]) as image:
        assert image.size == (400, 300)


def test_several_documents_share_one_file_only_as_a_sheet(doc):
    ok("new", "taunt", "wave", "--out", doc.parent)
    flags = "--size", "412x158", "--out", doc.with_name("both.png")
    assert studio("preview", doc.parent, *flags).rules == ["bad-preview"]
    (sheet,) = ok("preview", doc.parent, "--sheet", *flags)["pictures"]
    alone = ok("preview", doc.with_name("wave.json"), "--size", "200x150")["pictures"][0]["file"]
    assert sheet["items"] == ["map/sample", "taunt/wave"]
    with Image.open(sheet["file"]) as both, Image.open(alone) as taunt:
        # Below its label, the second cell is the taunt's own still.
        assert both.crop((208, 44, 408, 154)).tobytes() == taunt.crop((0, 40, 200, 150)).tobytes()


def test_past_its_end_a_taunt_holds_its_last_moment(tmp_path):
    ok("new", "taunt", "wave", "--out", tmp_path / "wave.json")
    (picture,) = ok("preview", tmp_path / "wave.json", "--at", "90s", *SMALL)["pictures"]
    assert picture["times"] == [picture["length"]]


def test_failures_are_marked_and_come_back_as_warnings_with_their_lines(doc):
    doc.write_text(doc.read_text().replace('"6m",\n      "0m"', '"6m",\n      "5m"'))
    plain, answer = drawn(doc), studio("preview", doc, "--failures", *SMALL)
    assert answer.code == 2
    assert answer.warnings[0]["line"] > 1
    assert Path(answer.outputs[0]).read_bytes() != plain


def test_one_broken_document_does_not_stop_the_others_and_copies_keep_their_own_files(doc):
    doc.with_name("copy.json").write_text(doc.read_text())
    doc.with_name("broken.json").write_text(doc.read_text().replace("rain", "rian"))
    answer = studio("preview", doc.parent, *SMALL)
    assert (answer.code, [Path(file).name for file in answer.outputs]) == (
        1,
        ["map-sample.png", "map-sample-2.png"],
    )


@pytest.mark.parametrize(
    "flags",
    [
        ("--size", "big"),
        ("--size", "0x0"),
        ("--size", "99999x99999"),
        ("--at", "2"),
        ("--at", "-1s"),
        ("--at", "9999s"),
        ("--length", "0s"),
        ("--frames", 0),
        ("--bots", 99),
        ("--animate", "--sheet"),
        ("--animate", "--size", "4000x4000"),
        ("--animate", "--out", "a.jpg"),
        ("--out", "arena.json"),
    ],
)
def test_a_flag_that_cannot_be_drawn_is_refused_and_nothing_is_written(doc, flags, monkeypatch):
    monkeypatch.chdir(doc.parent)
    before = doc.read_bytes()
    assert studio("preview", doc, *flags).rules == ["bad-preview"]
    assert (list(doc.parent.iterdir()), doc.read_bytes()) == ([doc], before)
