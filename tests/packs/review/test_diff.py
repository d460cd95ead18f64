import json

from PIL import Image, ImageChops

from packs.review.diff import diff
from tests.support.arenas import arena, arena_content, belt, block, door, formula, light, node, plate
from tests.support.media import image
from tests.support.studio import ok, printed_by, studio


def said(old, new):
    return [change.sentence for change in diff(old, new).changes]


def test_another_spelling_is_no_change():
    result = diff(arena_content(light(radius="3m")), arena_content(light(radius="300cm", opacity="100%")))
    assert (result.changes, result.summary, result.to_json()["same"]) == ((), "Nothing changed.", True)


def test_a_parameter_is_told_in_its_unit_and_play_apart_from_looks():
    old, new = belt("1m/s"), belt(formula("alive * 1m/s", "2m/s"))
    result = diff(arena_content(old, light()), arena_content(new, light(opacity="50%")))
    assert [change.sentence for change in result.play] == [
        "belt.speed: 1m/s is now alive * 1m/s (with formulas off, 2m/s)."
    ]
    assert [change.sentence for change in result.looks] == ["lamp.opacity: 1 is now 0.5."]
    assert result.summary == "2 changes, of which 1 affects play."


def test_the_colour_of_a_part_that_changes_play_is_a_look():
    painted = door()
    painted["p"]["colour"] = "#ff0000"
    assert [change.subject for change in diff(arena_content(door()), arena_content(painted)).looks] == [
        "door.colour"
    ]


def test_a_material_is_a_look_unless_it_is_ice():
    def made_of(material):
        edges = {"x0": "0m", "y0": "2m", "x1": "1m", "y1": "3m"}
        return arena_content({"id": "shelf", "type": "map.solid", "p": {**edges, "material": material}})

    assert not diff(made_of("stone"), made_of("wood")).play
    assert [change.subject for change in diff(made_of("stone"), made_of("ice")).play] == ["shelf.material"]


def spawns(*xs):
    return arena_content(block("more", "map.spawns", points=[[f"{x}m", "0m"] for x in xs]))


def test_only_the_items_of_a_list_that_changed_are_told():
    assert said(spawns(1, 2, 3), spawns(1, 2, 4)) == ["more.points[2]: (3m, 0m) is now (4m, 0m)."]
    assert said(spawns(1, 2, 3), spawns(0, 1, 2, 3)) == ["more.points gains (0m, 0m)."]
    assert said(spawns(1, 2, 3), spawns(1, 3)) == ["more.points loses (2m, 0m)."]


def test_blocks_nodes_and_wires_come_and_go_and_the_cost_moves():
    old = arena_content(plate("a"), door(), light(), wires=["a.pressed>door.open"])
    new = arena_content(
        plate("a"), door(), nodes=[node("no", "not")], wires=["a.pressed>no.in", "no.out>door.open"]
    )
    result = diff(old, new)
    assert [(change.area, change.action, change.subject) for change in result.changes] == [
        ("block", "removed", "lamp"),
        ("logic", "added", "no"),
        ("logic", "removed", "a.pressed -> door.open"),
        ("logic", "added", "a.pressed -> no.in"),
        ("logic", "added", "no.out -> door.open"),
    ]
    assert [shift.before - shift.after for shift in result.cost] == list(old.blocks[-1].spec.cost.values())
    assert (result.size[0].before, result.size[0].after) == (len(old.pack), len(new.pack))


def test_a_rename_is_one_change_even_with_its_wires():
    old, new = (arena_content(plate(id), door(), wires=[f"{id}.pressed>door.open"]) for id in ("a", "b"))
    assert said(old, new) == ["a is now called b."]


def test_whatever_changes_the_pack_is_told():
    other = arena_content(id="other")
    sign = block("lamp", "map.art", kind="sign", text="Hi", at=["0m", "2m"])
    base = arena_content(light(), door(), assets={"logo": image()}, deps=[other])
    changed = {
        "title": arena_content(light(), door(), assets={"logo": image()}, deps=[other], title="New"),
        "order": arena_content(door(), light(), assets={"logo": image()}, deps=[other]),
        "lamp": arena_content(sign, door(), assets={"logo": image()}, deps=[other]),
        "lamp.gore": arena_content(
            light() | {"gore": ["low"]}, door(), assets={"logo": image()}, deps=[other]
        ),
        "logo": arena_content(light(), door(), assets={"logo": image("JPEG")}, deps=[other]),
        "map/other": arena_content(
            light(), door(), assets={"logo": image()}, deps=[arena_content(door(), id="other")]
        ),
    }
    for subject, content in changed.items():
        assert [change.subject for change in diff(base, content).changes] == [subject]
    assert "In it: 1 change, of which 1 affects play." in said(base, changed["map/other"])[0]


def test_a_moved_pin_holds_the_changes_of_its_pack_once_however_many_pins_lead_there():
    def pinning(*blocks):
        base = arena_content(*blocks, id="base")
        return arena_content(deps=[arena_content(id=id, deps=[base]) for id in "ab"])

    first, second = diff(pinning(), pinning(door())).to_json()["changes"]
    [added] = first["inside"][0]["inside"]
    assert (added["subject"], added["affectsPlay"]) == ("door", True)
    assert second["affectsPlay"] and second["inside"][0]["inside"] == []


def test_letters_that_look_alike_are_named():
    assert said(arena_content(title="Map"), arena_content(title="M\u0430p")) == [
        'title: "Map" is now "M\u0430p". At character 2, U+0061 (latin small letter a) '
        "became U+0430 (cyrillic small letter a)."
    ]


def test_the_command_draws_before_and_after(tmp_path):
    old, new = tmp_path / "old.json", tmp_path / "new.json"
    old.write_text(json.dumps(arena()))
    new.write_text(json.dumps(arena(block("wall", "map.solid", x0="-2m", y0="0m", x1="2m", y1="2m"))))
    answer = studio("diff", old, new)
    assert (answer.code, answer.outputs) == (0, [answer.data["picture"]])
    picture = Image.open(answer.data["picture"]).convert("RGB")
    ok("diff", old, old, "--out", tmp_path / "same.png")
    left, _, _, _ = ImageChops.difference(picture, Image.open(tmp_path / "same.png").convert("RGB")).getbbox()
    assert left > picture.width / 2
    assert ok("diff", old, old)["picture"] is None
    assert "Added: wall (map.solid)" in printed_by("diff", old, new, "--no-picture", "--text")[1]


def test_the_mistakes_of_both_sides_are_reported_together(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(json.dumps(arena(light(radius=3))))
    assert studio("diff", tmp_path / "a.json", tmp_path / "b.json").rules == ["missing-unit"] * 2


def test_an_added_timeline_points_to_no_list_that_only_explain_has():
    timeline = block("script", "map.timeline", cues=[{"at": "200s", "name": "go"}])
    (sentence,) = said(arena_content(), arena_content(timeline))
    assert "200s" in sentence
    assert "below" not in sentence
