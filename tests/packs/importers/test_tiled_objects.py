"""Objects whose class names a block."""

import json

import pytest

from tests.packs.importers.tiled_files import (
    ARENA,
    Imported,
    json_layer,
    layer,
    numbers,
    objects,
    prop,
    properties,
    thing,
    tileset,
    tmj,
    tmx,
)
from tests.support.media import image, sound
from tests.support.studio import ok, studio


def source_with(*things):
    """The origin is at pixel (80, 80), and 16 pixels are a metre."""
    return tmx(layer("Ground"), objects("Things", *things))


def imported(folder, *things):
    return Imported(folder, source_with(*things), "--scale", "1m")


BOX = {"width": 32, "height": 16}
EDGES = {"x0": "-3m", "y0": "3m", "x1": "-1m", "y1": "4m"}
LINE = '<polyline points="0,0 32,0 32,-16"/>'
POINTS = [["-3m", "4m"], ["-1m", "4m"], ["-1m", "5m"]]
PLACED = [
    ("map.door", thing(1, "map.door", **BOX), EDGES),
    ("map.zone", thing(1, "MAP.Zone", **BOX), EDGES),
    (
        "map.saw",
        thing(1, "map.saw", "<ellipse/>", width=32, height=32),
        {"at": ["-2m", "3m"], "radius": "1m"},
    ),
    ("map.saw", thing(1, "map.saw", LINE), {"at": ["-3m", "4m"], "path": [["2m", "0m"], ["2m", "1m"]]}),
    ("map.switch", thing(1, "map.switch", "<point/>"), {"at": ["-3m", "4m"]}),
    ("map.prop", thing(1, "map.prop", **BOX), {"at": ["-2m", "3m"], "width": "2m", "height": "1m"}),
    # Its `height` is how high it throws, and not how tall it is.
    ("map.bumper", thing(1, "map.bumper", **BOX), {"at": ["-2m", "3m"], "width": "2m"}),
    ("map.laser", thing(1, "map.laser", LINE), {"from": ["-3m", "4m"], "to": ["-1m", "5m"]}),
    ("map.laser", thing(1, "map.laser", **BOX), {"from": ["-3m", "3.5m"], "to": ["-1m", "3.5m"]}),
    ("map.terrain", thing(1, "map.terrain", LINE), {"kind": "line", "points": POINTS}),
    ("path", thing(1, "map.path", LINE), {"points": POINTS}),
    (
        "map.traverse",
        thing(1, "map.traverse", properties(prop("kind", "Rope")), width=16, height=32),
        {"kind": "rope", "x": "-2.5m", "y0": "2m", "y1": "4m"},
    ),
    (
        "map.rotor",
        thing(1, "map.rotor", rotation=90, **BOX),
        {"x0": "-4.5m", "y0": "2.5m", "x1": "-2.5m", "y1": "3.5m", "angle": "-90deg"},
    ),
]


@pytest.mark.parametrize(("block_type", "xml", "params"), PLACED)
def test_an_objects_shape_places_its_block(tmp_path, block_type, xml, params):
    draft = imported(tmp_path, xml)
    assert (draft.of(block_type), draft.data["leftOut"]) == ([params], [])


SAW = {"at": ["-3m", "4m"], "path": [["2m", "1m"]], "speed": "1.5m/s", "damage": 20, "startsOn": False}
SAW |= {"colour": "#11223380"}
TARGET = {"id": 2, "x": 64, "y": 0}
TYPED = [
    ("path", "object", 2),
    ("speed", "float", 1.5),
    ("damage", "int", 20),
    ("starts_on", "bool", False),
    ("color", "color", "#80112233"),
]
XML_TYPED = [prop(name, str(value).lower(), type) for name, type, value in TYPED]
AS_TEXT = {"path": "2m, 1m", "speed": "1.5m/s", "damage": "20", "startsOn": "false", "colour": "#11223380"}
POINT_CLASS = f'<item type="class">{properties(prop("x", "2", "float"), prop("y", "1m"))}</item>'


def xml_saw(*inside):
    return source_with(thing(1, "map.saw", properties(*inside)), thing(2, x=64, y=0))


def json_saw(class_key="type", **keys):
    saw = {"id": 1, class_key: "map.saw", "x": 32, "y": 16, **keys}
    return tmj(json_layer(data=numbers(ARENA)), {"type": "objectgroup", "objects": [saw, TARGET]})


JSON_TYPED = [{"name": name, "type": type, "value": value} for name, type, value in TYPED]
VALUES = {name: value for name, _, value in TYPED}
FORMS = {
    "xml": xml_saw(*XML_TYPED),
    "xml 1.9": xml_saw(*XML_TYPED).replace('type="map.saw"', 'class="map.saw"'),
    "xml with no types": xml_saw(*(f'<property name="{k}" value="{v}"/>' for k, v in AS_TEXT.items())),
    "xml class": xml_saw(f'<property name="saw" type="class">{properties(*XML_TYPED)}</property>'),
    "xml list": xml_saw(f'<property name="path" type="list">{POINT_CLASS}</property>', *XML_TYPED[1:]),
    "xml lines": xml_saw('<property name="path">[\n["2m", "1m"]\n]</property>', *XML_TYPED[1:]),
    "json": json_saw(properties=JSON_TYPED),
    "json 1.9": json_saw("class", properties=JSON_TYPED),
    "json before 1.2": json_saw(properties=VALUES, propertytypes={name: type for name, type, _ in TYPED}),
    "json before 0.16": json_saw(properties=AS_TEXT),
    "json class": json_saw(properties=[{"name": "saw", "type": "class", "value": VALUES}]),
    "json list": json_saw(
        properties=[
            {"name": "path", "type": "list", "value": [{"type": "object", "value": 2}]},
            *JSON_TYPED[1:],
        ]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_properties_in_every_form_give_the_same_parameters(tmp_path, form):
    assert Imported(tmp_path, FORMS[form], "--scale", "1m").of("map.saw") == [SAW]


def test_a_bare_number_is_given_a_unit_and_the_author_is_told(tmp_path):
    draft = imported(tmp_path, thing(1, "map.saw", properties(prop("warn", "2", "int"))))
    assert draft.of("map.saw")[0]["warn"] == "2s"
    assert any("warn 2s" in sentence for sentence in draft.data["guessed"])


def test_an_object_overrules_its_template_which_overrules_its_tile_and_the_project(tmp_path):
    members = [
        {"name": name, "type": "string", "value": "1s"} for name in ("onFor", "offFor", "warn", "delay")
    ]
    project = {"propertyTypes": [{"name": "map.spikes", "type": "class", "members": members}]}
    (tmp_path / "game.tiled-project").write_text(json.dumps(project))
    on_tile = properties(*(prop(name, "2s") for name in ("offFor", "warn", "delay")))
    (tmp_path / "tiles.tsx").write_text(tileset(f'<tile id="0" class="map.spikes">{on_tile}</tile>'))
    on_template = properties(prop("warn", "3s"), prop("delay", "3s"))
    (tmp_path / "trap.tx").write_text(
        f'<template><tileset firstgid="1" source="tiles.tsx"/><object gid="1">{on_template}</object></template>'
    )
    (spikes,) = imported(tmp_path, thing(1, "", properties(prop("delay", "4s")), template="trap.tx")).of(
        "map.spikes"
    )
    assert [spikes[name] for name in ("onFor", "offFor", "warn", "delay")] == ["1s", "2s", "3s", "4s"]


def test_a_file_is_found_from_the_template_that_names_it_and_becomes_an_asset(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/hum.wav").write_bytes(sound())
    marks = properties(prop("kind", "asset"), prop("sound", "hum.wav", "file"))
    (tmp_path / "parts/hum.tx").write_text(
        f'<template><object type="map.ambience">{marks}</object></template>'
    )
    draft = imported(tmp_path, thing(1, template="parts/hum.tx"))
    assert draft.of("map.ambience") == [{"kind": "asset", "sound": "hum"}]
    assert (tmp_path / json.loads(draft.path.read_text())["assets"]["hum"]).read_bytes() == sound()


def test_references_give_a_place_a_block_and_a_box(tmp_path):
    (tmp_path / "logo.png").write_bytes(image())
    logo = [prop("kind", "image"), prop("image", "logo.png", "file"), prop("on", "1", "object")]
    draft = imported(
        tmp_path,
        thing(1, "map.portal", properties(prop("to", "2", "object")), name="way out"),
        thing(2, x=96, y=16, width=32, height=32),
        thing(3, "map.art", properties(*logo), **BOX),
        thing(4, "map.camrule", properties(prop("kind", "follow"), prop("within", "2", "object"))),
    )
    assert draft.of("map.portal")[0]["to"] == ["2m", "2m"]
    assert draft.of("map.art")[0]["on"] == "way-out"
    assert draft.of("map.camrule")[0]["within"] == {"x0": "1m", "y0": "2m", "x1": "3m", "y1": "4m"}
    assert draft.data["leftOut"] == []


def test_text_keeps_its_lines(tmp_path):
    marks = properties(prop("kind", "sign"), '<property name="text">Mind\nthe gap</property>')
    assert imported(tmp_path, thing(1, "map.art", marks)).of("map.art")[0]["text"] == "Mind\nthe gap"


def test_a_map_may_be_all_objects_with_its_own_frame(tmp_path):
    things = objects(
        "Things",
        thing(1, "map.solid", x=0, y=64, width=160, height=16),
        thing(2, "map.frame", x=-32, y=-32, width=224, height=128),
        *(thing(id, "map.spawns", x=x, y=64) for id, x in ((3, 16), (4, 144))),
    )
    draft = Imported(tmp_path, tmx(things))
    assert (draft.boxes("map.frame"), draft.spawns) == ({(-7, -1, 7, 7)}, [(-4, 1), (4, 1)])
    ok("gate", draft.path)


def test_near_misses_are_told(tmp_path):
    draft = imported(
        tmp_path,
        thing(1, "map.saww"),
        thing(2, "door", **BOX),
        thing(3, "map.door", properties(prop("tme", "1s")), rotation=30, **BOX),
    )
    said = " ".join(draft.data["leftOut"])
    for words in ('Write "map.saw"', 'Write "map.door"', 'tme (is it "time"?)', "The outline of object 3"):
        assert words in said


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        (thing(7, "map.saw", properties(prop("radius", "big"))), '"radius"'),
        (thing(7, "map.saw", properties(prop("path", "99", "object"))), "object 99"),
        (thing(7, "map.saw", properties(prop("damage", "7", "object"))), "takes a value"),
        (thing(7, "map.hazard", properties(prop("kind", "tickle")), **BOX), "tickle"),
        (thing(7, "map.door"), "x1"),
        (thing(7, "map.mover", **BOX), "path"),
    ],
)
def test_an_object_that_does_not_fit_its_block_is_refused_by_its_number(tmp_path, xml, words):
    (tmp_path / "level.tmx").write_text(source_with(xml))
    error = studio("import", "tiled", tmp_path / "level.tmx", "--out", tmp_path / "draft.json").errors[0]
    assert (error["rule"], error["file"]) == ("tiled-bad-object", str(tmp_path / "level.tmx"))
    assert "object 7" in error["found"]
    assert words in error["found"]
    assert not (tmp_path / "draft.json").exists()
