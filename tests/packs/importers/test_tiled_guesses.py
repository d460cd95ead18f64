"""What the importer makes of names and properties, and that it says so."""

import json
import re

import pytest

from tests.packs.importers.tiled_files import (
    ARENA,
    Imported,
    csv,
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

FLOOR = ["......", "111111"]
BUMP = ["..2...", "111111"]
JUST_FLOOR = {(-3, 0, 3, 1)}


def imported(folder, source, *flags):
    return Imported(folder, source, "--scale", "1m", *flags)


def marked_layer(name, rows, marks):
    return layer(name, rows, data=f'{marks}<data encoding="csv">{csv(rows)}</data>')


def second_tile(*inside, attributes=""):
    return tileset(f'<tile id="1" {attributes}>{"".join(inside)}</tile>')


def test_a_solid_layer_with_player_in_its_name_is_ground_beside_the_ground(tmp_path):
    step = marked_layer("PlayerLayer", ["..1...", "......"], properties(solid=True))
    draft = imported(tmp_path, tmx(layer("Ground", FLOOR), step))
    assert draft.boxes() == {*JUST_FLOOR, (-1, 1, 0, 2)}


@pytest.mark.parametrize("name", ["Player", "Start Platform", "Water World", "Hero Collision"])
@pytest.mark.parametrize("is_named", [False, True])
def test_the_only_layer_is_ground_whatever_else_its_name_says(tmp_path, name, is_named):
    assert imported(tmp_path, tmx(layer(name, FLOOR)), *["--ground", name] * is_named).boxes() == JUST_FLOOR


def test_a_collision_layer_with_no_ground_on_it_gives_way_to_the_next_guess(tmp_path):
    pit = objects("Collision", thing(1, "deadly", width=16, height=8))
    draft = imported(tmp_path, tmx(layer("Ground", FLOOR), pit))
    assert (draft.boxes(), len(draft.of("map.hazard"))) == (JUST_FLOOR, 1)


CHUNK = f'<data encoding="csv"><chunk x="0" y="0" width="6" height="2">{csv(FLOOR)}</chunk></data>'


@pytest.mark.parametrize("data", ['<data encoding="csv"/>', '<data encoding="base64">\n </data>', "<data/>"])
def test_an_infinite_map_may_have_a_layer_with_no_chunks(tmp_path, data):
    source = tmx(layer("Ground", data=CHUNK), layer("Decor", data=data), attributes='infinite="1"')
    assert imported(tmp_path, source).boxes() == JUST_FLOOR


@pytest.mark.parametrize("empty", [{}, {"chunks": []}, {"data": ""}])
def test_so_may_one_in_json(tmp_path, empty):
    source = tmj(json_layer(data=numbers(ARENA)), json_layer(name="Decor", **empty), infinite=True)
    assert len(imported(tmp_path, source).boxes()) == 2


def test_a_tile_that_is_part_of_an_image_has_the_size_of_that_part(tmp_path):
    image = '<image source="atlas.png" width="256" height="256"/>'
    lower_half = '<objectgroup><object x="0" y="8" width="16" height="8"/></objectgroup>'
    part = 'x="32" y="48" width="16" height="16"'
    tiles = tileset(f'<tile id="0" {part}>{image}</tile>', f'<tile id="1" {part}>{image}{lower_half}</tile>')
    assert imported(tmp_path, tmx(tiles, layer("Ground", BUMP))).boxes() == {*JUST_FLOOR, (-1, 1, 0, 1.5)}


@pytest.mark.parametrize(
    "mark",
    [
        prop("solid", "false", "bool"),
        prop("collides", "0", "int"),
        prop("collision", "none"),
        prop("noCollision", "true", "bool"),
        f'<property name="physics" type="class">{properties(isSolid=False)}</property>',
    ],
)
def test_an_objects_own_property_overrules_its_tiles(tmp_path, mark):
    floor = thing(1, gid=2, x=0, y=32, width=96, height=16)
    wall = thing(2, "", properties(mark), gid=2, x=32, y=16)
    source = tmx(second_tile(properties(solid=True)), objects("Things", floor, wall))
    assert imported(tmp_path, source).boxes() == JUST_FLOOR


def test_a_false_property_overrules_a_name_a_layer_and_a_group(tmp_path):
    ghost = marked_layer("Walls", ["1.....", "......"], properties(solid=False))
    spikes = layer("Spikes", ["....21", "......"])
    group = f'<group name="A">{properties(solid=True)}{layer("B", BUMP)}{ghost}</group>'
    draft = imported(tmp_path, tmx(second_tile(properties(solid=False, lethal=False)), group, spikes))
    assert (draft.boxes(), draft.boxes("map.spikes")) == (JUST_FLOOR, {(2, 1, 3, 1.5)})


def json_map(**tileset_keys):
    ground = json_layer(data=numbers(BUMP), width=6, height=2)
    return tmj(ground, tilesets=[{"firstgid": 1, "tilewidth": 16, "tileheight": 16, **tileset_keys}])


def json_tile(**entry):
    return json_map(tiles=[{"id": 1, "properties": [entry]}])


def xml_tile(*inside, attributes=""):
    return tmx(second_tile(*inside, attributes=attributes), layer("Ground", BUMP))


LETHAL = {
    "bool": xml_tile(properties(isLethal=True)),
    "text from before types": xml_tile(properties('<property name="lethal" value="true"/>')),
    "1 as text": xml_tile(properties('<property name="lethal" value="1"/>')),
    "element text": xml_tile(properties('<property name="kind">deadly\n</property>')),
    "type": xml_tile(attributes='type="Hazard"'),
    "class": xml_tile(attributes='class="Hazard"'),
    "a class's member": xml_tile(
        properties(f'<property name="body" type="class">{properties(lethal=True)}</property>')
    ),
    "list": xml_tile(properties('<property name="tags" type="list"><item value="lethal"/></property>')),
    "on the collision layer": xml_tile(f"<objectgroup>{properties(lethal=True)}</objectgroup>"),
    "json": json_tile(name="lethal", type="bool", value=True),
    "json class": json_tile(name="body", type="class", propertytype="Body", value={"lethal": True}),
    "json list": json_tile(name="tags", type="list", value=[{"type": "string", "value": "lethal"}]),
    "json before 1.2": json_map(
        tileproperties={"1": {"lethal": True}}, tilepropertytypes={"1": {"lethal": "bool"}}
    ),
    "json before 0.16": json_map(tileproperties={"1": {"lethal": "true"}}),
    "json type before 1.2": json_map(tiles={"1": {"type": "deadly"}}),
}


@pytest.mark.parametrize("form", LETHAL)
def test_a_lethal_tile_is_a_hazard_in_every_form(tmp_path, form):
    draft = imported(tmp_path, LETHAL[form])
    assert (draft.boxes(), draft.boxes("map.hazard")) == (JUST_FLOOR, {("kill", -1, 1, 0, 2)})
    assert draft.data["leftOut"] == []


def test_a_tileset_gives_its_properties_to_its_tiles(tmp_path):
    lava = f'<tileset firstgid="2" tilewidth="16" tileheight="16">{properties(lava=True)}</tileset>'
    assert imported(tmp_path, tmx(lava, layer("Ground", BUMP))).boxes("map.liquid") == {("lava", -1, 1, 0, 2)}


def test_a_project_gives_a_class_its_defaults_and_an_enum_its_names(tmp_path):
    member = {"name": "surfaceType", "type": "int", "propertyType": "Surface", "value": 1}
    types = [
        {"name": "Surface", "type": "enum", "storageType": "int", "values": ["solid", "lava"]},
        {"name": "Pool", "type": "class", "members": [member]},
    ]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    (tmp_path / "maps").mkdir()
    assert len(imported(tmp_path / "maps", xml_tile(attributes='type="Pool"')).of("map.liquid")) == 1


def test_no_unknown_property_goes_unmentioned_wherever_it_is(tmp_path):
    def odd(name):
        return properties(prop(name, "3", "int"))

    (tmp_path / "thing.tx").write_text(f"<template><object>{odd('onTemplate')}</object></template>")
    shape = f'<objectgroup><object width="16" height="16">{odd("onShape")}</object></objectgroup>'
    member = f'<property name="physics" type="class">{odd("inClass")}</property>'
    source = tmx(
        odd("onMap"),
        tileset(
            odd("onTileset"),
            f'<tile id="1">{odd("onTile")}{shape}</tile>',
            f"<terraintypes><terrain>{odd('onTerrain')}</terrain></terraintypes>",
            f"<wangsets><wangset>{odd('onWangSet')}<wangcolor>{odd('onColour')}</wangcolor></wangset></wangsets>",
        ),
        f'<group name="All">{odd("onGroup")}{marked_layer("Ground", BUMP, odd("onLayer"))}</group>',
        f'<group name="None">{odd("onEmptyGroup")}</group>',
        f'<imagelayer name="Sky">{odd("onImage")}</imagelayer>',
        objects(
            "Things",
            thing(1, "", properties(member, isFalse=False, isTrue=True), template="thing.tx"),
            thing(2, "", odd("onText"), "<text>Hi</text>"),
            thing(3, "map.saw", odd("onBlock")),
        ),
    )
    said = re.findall(r"\w+", " ".join(imported(tmp_path, source).data["leftOut"]))
    names = "onTemplate onShape inClass onMap onTileset onTile onTerrain onWangSet onColour onGroup onLayer"
    names += " onEmptyGroup onImage isFalse isTrue onText onBlock"
    assert set(names.split()) - set(said) == set()


def test_a_property_that_counts_for_one_of_its_words_is_named_as_a_guess(tmp_path):
    draft = imported(tmp_path, xml_tile(properties(killsEnemies=True)))
    assert any("killsEnemies" in sentence for sentence in draft.data["guessed"])


def test_an_item_is_no_spawn_and_a_doubtful_marker_is_named(tmp_path):
    markers = objects(
        "Things", thing(1, "spawn", name="ammo_box", x=8), thing(2, "spawn", name="widget", x=72)
    )
    draft = imported(tmp_path, tmx(layer("Ground", FLOOR), markers))
    assert draft.spawns[0] == (1.5, 1)
    assert '1 object of "Things" became spawn, by name or property: widget.' in draft.data["guessed"]
    assert draft.data["leftOut"] == ['1 object of "Things", such as ammo_box.']
