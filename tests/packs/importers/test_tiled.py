import base64
import json
import zlib

import pytest

from packs.base.findings import Refusal
from packs.importers.tiled.reading import read_source
from studio_cli.framework.context import Context
from tests.packs.importers.tiled_files import (
    ARENA,
    COMPRESS,
    FLIP_DIAGONAL,
    FLIP_X,
    Imported,
    csv,
    json_layer,
    layer,
    numbers,
    objects,
    packed,
    tileset,
    tmj,
    tmx,
)
from tests.support.studio import ok, studio

ARENA_SOLIDS = {(-5, 0, 5, 2), (-2, 3, 1, 4)}
RAMP = '<object x="0.3" y="16"><polygon points="0,0 15.6,-16 15.8,0"/></object>'
RAMP_TILE = f'<tile id="1"><objectgroup>{RAMP}</objectgroup></tile>'
XML_TILES = "".join(f'<tile gid="{n}"/>' if n else "<tile/>" for n in numbers(ARENA))
CHUNKS = "".join(
    f'<chunk x="{x}" y="-7" width="5" height="5">{csv([row[at : at + 5] for row in ARENA])}</chunk>'
    for x, at in ((-21, 0), (-16, 5))
)
FORMS = {
    "csv": tmx(layer("Ground")),
    "xml tiles": tmx(layer("Ground", data=f"<data>{XML_TILES}</data>")),
    "infinite": tmx(layer("Ground", data=f'<data encoding="csv">{CHUNKS}</data>')),
    "in a group": tmx(f'<group name="Ground" offsetx="32">{layer("A")}</group>'),
    "json array": tmj(json_layer(data=numbers(ARENA))),
    "json infinite": tmj(
        json_layer(chunks=[{"x": -16, "y": 16, "width": 10, "height": 5, "data": numbers(ARENA)}])
    ),
    "utf-16": tmx(layer("Ground")).encode("utf-16"),
    "bom": tmj(json_layer(data=numbers(ARENA))).encode("utf-8-sig"),
    **{f"json base64 {c}": tmj(json_layer(data=packed(ARENA, c), compression=c)) for c in COMPRESS},
    **{
        f"base64 {c}": tmx(
            layer("Ground", data=f'<data encoding="base64" compression="{c}">\n {packed(ARENA, c)}\n</data>')
        )
        for c in COMPRESS
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_layer_gives_the_same_two_solids(tmp_path, form):
    assert Imported(tmp_path, FORMS[form]).boxes() == ARENA_SOLIDS


def test_the_draft_is_formatted_and_passes_the_gate(tmp_path):
    draft = Imported(tmp_path, tmx(layer("Ground"), attributes='backgroundcolor="#1d212d"'))
    ok("fmt", "--check", draft.path)
    assert ok("gate", draft.path)["reports"][0]["passed"]
    assert draft.of("map.look")[0]["sky"] == "#1d212d"


@pytest.mark.parametrize(
    ("gid", "slope"), [(2, "rising"), (2 | FLIP_X, "falling"), (2 | FLIP_DIAGONAL, "rising")]
)
def test_a_tiles_collision_shape_makes_a_ramp_and_flips_with_it(tmp_path, gid, slope):
    rows = [[".", ".", gid, "."], "1111"]
    assert (0, 1, 1, 2, slope) in Imported(tmp_path, tmx(tileset(RAMP_TILE), layer("Ground", rows))).boxes()


def test_a_tile_named_as_a_hill_slopes_towards_its_neighbour(tmp_path):
    hill = '<tile id="1"><image source="art\\grassHill.png" width="16" height="16"/></tile>'
    solids = Imported(tmp_path, tmx(tileset(hill), layer("Ground", [".2112.", "111111"]))).boxes()
    assert {(-2, 1, -1, 2, "rising"), (1, 1, 2, 2, "falling")} < solids


def test_where_tiles_are_marked_as_colliding_the_others_are_left_out(tmp_path):
    marked = (
        '<tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>'
    )
    spiky = '<tile id="2"><properties><property name="isSpike" type="bool" value="true"/></properties></tile>'
    draft = Imported(tmp_path, tmx(tileset(marked, spiky), layer("Layer 1", ["2...33....", "1111111111"])))
    assert (draft.boxes(), draft.boxes("map.spikes")) == ({(-5, 0, 5, 1)}, {(-1, 1, 1, 1.5)})
    assert draft.data["leftOut"] == ['1 tile of "Layer 1".']


def test_ladder_tiles_become_one_ladder(tmp_path):
    draft = Imported(tmp_path, tmx(layer("Ground"), layer("Ladders", ["." * 10, "..2.......", "..2......."])))
    assert draft.boxes("map.traverse") == {("ladder", -2.5, 2, 4)}


def test_a_collision_layer_of_objects_wins_over_the_tiles(tmp_path):
    collision = objects(
        "Collision",
        '<object x="0" y="64" width="160" height="16"/>',
        '<object type="platform" x="16" y="32"><polyline points="0,0 32,0"/></object>',
        '<object x="160" y="32" width="32" height="16" rotation="90"/>',
        '<object x="64" y="64"><polygon points="0,0 16,-16 48,0"/></object>',
        '<object x="64" y="16"><polyline points="0,0 16,8 32,0"/></object>',
    )
    draft = Imported(tmp_path, tmx(layer("Ground"), collision))
    assert draft.boxes() == {(-5, 0, 5, 1), (-4, 2.8, -2, 3, True), (4, 1, 5, 3)}
    assert [p["points"] for p in draft.of("map.terrain")] == [
        [["-1m", "1m"], ["0m", "2m"], ["2m", "1m"]],
        [["-1m", "4m"], ["0m", "3.5m"], ["1m", "4m"]],
    ]


@pytest.mark.parametrize(
    "template",
    [
        '<template><object name="hero" gid="1" width="16" height="48"/></template>',
        json.dumps({"type": "template", "object": {"name": "hero", "gid": 1, "width": 16, "height": 48}}),
    ],
)
def test_a_template_names_the_spawn_and_its_height_sets_the_scale(tmp_path, template):
    (tmp_path / "hero.tx").write_text(template)
    draft = Imported(
        tmp_path, tmx(layer("Ground"), objects("Game", '<object template="hero.tx" x="120" y="40"/>'))
    )
    assert (draft.data["scale"], draft.spawns[0]) == ("0.6m", (1.8, 1.2))


def test_a_second_spawn_is_made_up_where_the_first_can_get_to(tmp_path):
    rows = ["......................111", *["." * 25] * 8, "1111111111..............."]
    draft = Imported(
        tmp_path, tmx(layer("Ground", rows), objects("Spawns", '<object x="24" y="100"><point/></object>'))
    )
    assert [y for _, y in draft.spawns] == [1, 1]
    assert "marks 1 of the 2 spawns" in draft.data["guessed"][-1]


def points(*pixels):
    return objects("Spawns", *(f'<object x="{x}" y="{y}"><point/></object>' for x, y in pixels))


def test_with_no_marker_spawns_go_inside_a_closed_room_and_not_on_its_roof(tmp_path):
    draft = Imported(tmp_path, tmx(layer("Ground", ["1" * 12, *["1" + "." * 10 + "1"] * 5, "1" * 12])))
    assert ([y for _, y in draft.spawns], draft.data["passed"]) == ([1, 1], True)


def test_markers_on_one_spot_make_one_spawn(tmp_path):
    draft = Imported(tmp_path, tmx(layer("Ground"), points((16, 40), (18, 30))))
    assert (draft.spawns, draft.data["passed"]) == ([(-4, 2), (4.5, 2)], True)
    assert draft.data["leftOut"][-1].startswith("1 spawn:")


def test_a_spawn_on_a_lone_tile_does_not_get_the_second_inside_it(tmp_path):
    rows = ["1" + "." * 9, *["." * 10] * 2, "..11111111"]
    draft = Imported(tmp_path, tmx(layer("Ground", rows), points((8, 0))), "--scale", "1m")
    assert len(set(draft.spawns)) == 2
    assert "spawns-overlap" not in [finding["rule"] for finding in draft.data["findings"]]


WELL = [*["111111..111111"] * 4, "1" * 14]


def test_the_scale_is_one_at_which_a_fighter_can_jump_out_of_the_maps_pit(tmp_path):
    data = Imported(tmp_path, tmx(layer("Ground", WELL))).data
    assert (data["scale"], data["passed"], data["findings"]) == ("0.75m", True, [])
    assert "not with 1m" in data["guessed"][1]


def test_a_draft_that_fails_the_gate_is_written_with_what_the_gate_will_say(tmp_path):
    draft = Imported(tmp_path, tmx(layer("Ground", WELL)), "--scale", "2m")
    assert (draft.data["passed"], draft.data["findings"]) == (False, studio("gate", draft.path).errors)


def test_a_map_is_not_shrunk_until_fighters_fit_almost_nowhere(tmp_path):
    # Under 0.9m a tile, a fighter cannot stand in the hall, nor drop into the pit that traps it there.
    roof, hall = "1" * 30, "1" + "." * 28 + "1"
    rows = [roof, hall, hall, *["1" * 20 + ".." + "1" * 8] * 4, roof]
    source = tmx(layer("Ground", rows), points((40, 48)))
    (tmp_path / "small").mkdir()
    assert Imported(tmp_path / "small", source, "--scale", "0.5m").data["passed"]
    data = Imported(tmp_path, source).data
    assert (data["scale"], [each["rule"] for each in data["findings"]]) == ("1m", ["pit-traps"])


def test_a_damaged_object_is_told_with_its_layer(tmp_path):
    (tmp_path / "level.tmj").write_text(
        tmj({"type": "objectgroup", "name": "Rocks", "objects": [{"x": None}]})
    )
    (error,) = studio("import", "tiled", tmp_path / "level.tmj", "--out", tmp_path).errors
    assert error["found"] == 'The layer "Rocks" is damaged: null is not a usable number'


def test_into_a_folder_the_draft_is_named_as_its_source(tmp_path):
    (tmp_path / "Level One.tmx").write_text(FORMS["csv"])
    data = ok("import", "tiled", tmp_path / "Level One.tmx", "--out", tmp_path / "maps")
    assert (data["item"], data["file"]) == ("map/level-one", str(tmp_path / "maps/level-one.json"))


def test_flags_overrule_every_guess(tmp_path):
    marks = objects("Marks", '<object x="24" y="40"/>', '<object x="136" y="40"/>')
    source = tmx(layer("Ground", ["1111"]), layer("Rock"), marks)
    draft = Imported(tmp_path, source, "--ground", "rock", "--spawns", "Marks", "--scale", "200cm")
    assert (draft.boxes(), draft.spawns) == ({(-10, 0, 10, 4), (-4, 6, 2, 8)}, [(-7, 4), (7, 4)])
    assert draft.data["guessed"] == []


def test_a_missing_tileset_is_reported_and_the_ground_is_still_imported(tmp_path):
    draft = Imported(tmp_path, tmx('<tileset firstgid="1" source="gone.tsx"/>', layer("Ground")))
    assert draft.boxes() == ARENA_SOLIDS
    assert '"gone.tsx" is missing' in draft.data["leftOut"][0]


def test_it_never_overwrites(tmp_path):
    draft = Imported(tmp_path, FORMS["csv"])
    draft.path.write_text("my edits")
    assert studio("import", "tiled", tmp_path / "level.tmx", "--out", draft.path).rules == ["file-exists"]
    assert draft.path.read_text() == "my edits"


BOMB = base64.b64encode(zlib.compress(bytes(20_000_000))).decode()
REFUSED = {
    "empty": ("", [], "broken-tiled"),
    "cut-off xml": (FORMS["csv"][:-20], [], "broken-tiled"),
    "cut-off json": (FORMS["json array"][:-20], [], "broken-tiled"),
    "a tileset": (tileset(), [], "broken-tiled"),
    "entities": ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', [], "broken-tiled"),
    "deep": ("[" * 100_000, [], "broken-tiled"),
    "wrong types": (tmj(7), [], "broken-tiled"),
    "null position": (tmj({"type": "objectgroup", "objects": [{"x": None}]}), [], "broken-tiled"),
    "too few tiles": (tmj(json_layer(data=[1, 1])), [], "broken-tiled"),
    "not zlib": (tmj(json_layer(data="AAAA", compression="zlib")), [], "broken-tiled"),
    "inflates hugely": (tmj(json_layer(data=BOMB, compression="zlib")), [], "broken-tiled"),
    "not a number": (
        tmx(objects("Ground", '<object x="nan" y="0" width="9" height="9"/>')),
        [],
        "broken-tiled",
    ),
    "vast layer": (
        tmj(json_layer(data=BOMB, compression="zlib", width=9999, height=9999)),
        [],
        "tiled-too-large",
    ),
    "kilometres wide": (tmx(layer("Ground", ["1" * 300])), ["--scale", "10m"], "tiled-too-large"),
    "isometric": (tmx(layer("Ground"), attributes='orientation="isometric"'), [], "tiled-not-side-on"),
    "no ground": (tmx(layer("Background")), [], "tiled-no-ground"),
    "misspelt layer": (FORMS["csv"], ["--ground", "Gruond"], "tiled-no-layer"),
    "no unit": (FORMS["csv"], ["--scale", "2"], "missing-unit"),
    "no scale": (FORMS["csv"], ["--scale", "0m"], "out-of-range"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_bad_input_is_refused_by_name_and_writes_nothing(tmp_path, case):
    source, flags, rule = REFUSED[case]
    (tmp_path / "level.tmx").write_text(source)
    answer = studio("import", "tiled", tmp_path / "level.tmx", "--out", tmp_path / "draft.json", *flags)
    assert (answer.code, answer.rules) == (1, [rule])
    assert not (tmp_path / "draft.json").exists()


def test_under_a_fence_a_tileset_outside_it_is_refused(tmp_path):
    (folder := tmp_path / "content").mkdir()
    (folder / "level.tmx").write_text(tmx('<tileset firstgid="1" source="../tiles.tsx"/>', layer("Ground")))
    with pytest.raises(Refusal) as refused:
        read_source(folder / "level.tmx", Context(fence=folder).fenced)
    assert refused.value.findings[0].rule == "outside-folder"


def test_a_tileset_is_read_from_the_path_that_was_allowed(tmp_path):
    (folder := tmp_path / "content").mkdir()
    (folder / "level.tmx").write_text(tmx('<tileset firstgid="1" source="../tiles.tsx"/>', layer("Ground")))
    (folder / "tiles.tsx").write_text(tileset('<tile id="0" type="inside"/>'))
    (tmp_path / "tiles.tsx").write_text(tileset('<tile id="0" type="outside"/>'))
    source = read_source(folder / "level.tmx", lambda named: folder / named.name)
    assert {element.words for element in source.layers[0].elements} == {frozenset({"inside"})}
