"""The page around the canvas: the library, following the folder, other writers and the gate."""

import json

from playwright.sync_api import expect

from tests.dashboard.chromium import FIND_VIOLATIONS
from tests.support.arenas import arena, block, door
from tests.support.editor import Editor, files_in, repeat

HOSTILE = "<img src=x onerror=alert(1)> 世界"


def violations(page):
    found = page.evaluate(FIND_VIOLATIONS)
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in found]


def test_a_designer_starts_duplicates_renames_and_finds_documents(editor, page):
    editor.open(page)
    page.get_by_role("button", name="A place to fight").click()
    page.get_by_role("radio", name="puzzle").click()
    page.get_by_role("dialog").get_by_label("Title").fill("Lava Café")
    assert violations(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Lava Café")
    assert editor.read("maps/lava-cafe.json")["logic"]["wires"]
    expect(page.locator(".card img")).to_have_js_property("naturalWidth", 208)

    page.get_by_label("Actions for Lava Café").click()
    page.get_by_role("menuitem", name="Duplicate").click()
    page.get_by_role("dialog").get_by_role("button", name="Duplicate").click()
    expect(page.locator("h1")).to_have_text("Lava Café copy")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("Control+k")
    page.keyboard.type("rename the doc\n")
    page.get_by_role("dialog").get_by_label("Title").fill("Ice")
    page.get_by_role("dialog").get_by_label("Id").fill("lava-cafe")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("is map/lava-cafe already")
    page.get_by_role("dialog").get_by_label("Id").fill("ice")
    page.keyboard.press("Enter")
    expect(page.locator("#panel-title")).to_contain_text("maps/ice.json")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.get_by_label("Search the library").fill("café")
    expect(page.locator(".card")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Lava Café")


def test_opening_every_example_changes_no_byte(editor, page):
    editor.copy_examples()
    before = files_in(editor.folder)
    editor.open(page)
    for name in editor.session.folder.snapshot.entries:
        page.locator(f'[data-file="{name}"] .card-main').click()
        expect(page.locator("#panel-title")).to_contain_text(name)
    page.close()
    editor.stop()
    assert files_in(editor.folder) == before


def test_the_page_follows_its_file_wherever_it_goes(editor, page, tmp_path):
    folder, title, notices = editor.folder, page.locator("h1"), page.locator("#notices")
    editor.save(arena(title=HOSTILE))
    editor.open(page)
    expect(title).to_have_text(HOSTILE)
    for broken, said in ('{"format": 1, "kind": "ma', "Line 1:"), (arena(block("a", HOSTILE)), "<img src=x"):
        editor.save(broken)
        expect(notices).to_contain_text(said)
        expect(notices).to_contain_text("last good save")
        expect(page.locator("#verdict")).to_have_text("The last good save passes")
        expect(title).to_have_text(HOSTILE)

    (folder / "arena.json").rename(folder / "moved.json")
    expect(notices).to_contain_text("moved.json has errors")
    expect(title).to_have_text(HOSTILE)
    editor.save(arena(title="Mended"), "moved.json")
    editor.save(arena(title="Twin"), "twin.json")
    expect(notices).to_contain_text("map/sample is also the id in twin.json")
    (folder / "moved.json").unlink()
    expect(notices).to_contain_text("moved.json is gone")
    expect(title).to_have_text("Mended")
    expect(page.get_by_label("Title")).to_be_disabled()

    target = tmp_path / "target.json"
    target.write_text(json.dumps(arena(id="linked", title="Linked")))
    (tmp_path / "next").mkdir()
    (tmp_path / "next/moved.json").symlink_to(target)
    folder.rename(tmp_path / "previous")
    expect(notices).to_contain_text("The folder cannot be read")
    (tmp_path / "next").rename(folder)
    expect(title).to_have_text("Linked")
    target.write_text(json.dumps(arena(id="linked", title="Saved at the target")))
    expect(title).to_have_text("Saved at the target")
    expect(notices).to_be_empty()


def test_it_says_when_the_server_is_gone_and_catches_up_with_the_next(tmp_path, page):
    with Editor(tmp_path, read_only=True) as first:
        for title in "One", "Two", "Three":
            first.save(arena(title=title))
        first.open(page)
        expect(page.get_by_label("Title")).to_be_disabled()
        expect(page.get_by_role("button", name="Publish to test")).to_have_count(0)
    expect(page.locator("#notices")).to_contain_text("not answering")
    first.save(arena(title="Four"))
    with Editor(tmp_path, read_only=True, port=first.server.port):
        expect(page.locator("h1")).to_have_text("Four")
        expect(page.locator("#notices")).to_be_empty()


def test_two_tabs_and_an_agent_lose_nothing(editor, page):
    editor.save(arena(door(), title="First"))
    editor.open(page)
    other = page.context.new_page()
    other.goto(editor.origin)
    title = page.get_by_label("Title")

    title.fill("Typed slowly")
    editor.edit({"op": "remove", "block": "door"})
    editor.until(page, "state.doc.source.blocks.length === 3")
    title.press("Enter")
    expect(other.locator("h1")).to_have_text("Typed slowly")
    assert editor.block("door") is None

    title.fill("Mine")
    editor.save(arena(title="Theirs"))
    expect(page.locator("h1")).to_have_text("Theirs")
    expect(title).to_have_value("Mine")
    title.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Someone else changed the same thing in arena.json")
    expect(page.locator("#toasts")).to_contain_text('title: theirs is "Theirs", and yours is "Mine".')
    expect(title).to_have_value("Theirs")
    assert editor.read()["title"] == "Theirs"
    page.get_by_role("button", name="Use mine").click()
    expect(other.locator("h1")).to_have_text("Mine")
    other.keyboard.press("Control+z")
    expect(title).to_have_value("Theirs")
    other.keyboard.press("Control+Shift+z")
    expect(title).to_have_value("Mine")


def test_use_mine_goes_back_to_its_document(editor, page):
    editor.save(arena(title="First"))
    editor.save(arena(id="other", title="Other"), "other.json")
    editor.open(page, "arena.json")
    page.get_by_label("Title").fill("Mine")
    editor.save(arena(title="Theirs"))
    expect(page.locator("h1")).to_have_text("Theirs")
    page.keyboard.press("Enter")
    page.locator("[data-file='other.json']").click()
    expect(page.locator("h1")).to_have_text("Other")
    page.get_by_role("button", name="Use mine").click()
    expect(page.locator("h1")).to_have_text("Mine")
    assert editor.read()["title"] == "Mine"


def test_the_library_fetches_two_pictures_at_a_time(editor, page):
    for number in range(7):
        editor.save(arena(id=f"map-{number}"), f"map-{number}.json")
    held = []
    page.route("**/picture?*", lambda route: held.append(route))
    editor.open(page)
    asked = page.locator(".card img[src]")
    expect(asked).to_have_count(2)
    repeat(lambda: editor.settle(page), until=lambda: len(held) >= 2)
    assert len(held) == asked.count() == 2
    held[0].continue_()
    expect(asked).to_have_count(3)
    page.unroute_all(behavior="ignoreErrors")


def test_a_block_is_selected_though_the_list_is_built_again_during_the_click(editor, page):
    editor.save(arena())
    editor.open(page)
    page.get_by_role("tab", name="Blocks").click()
    page.locator("#outline-floor").hover()
    page.mouse.down()
    editor.save(arena(door()))
    expect(page.locator("#outline-door")).to_be_visible()
    page.mouse.up()
    expect(page.get_by_label("Id", exact=True)).to_have_value("floor")


def test_a_finding_leads_to_its_block_and_goes_once_it_is_mended(editor, page):
    editor.save(arena(block("high", "map.spawns", points=[["0m", "6m"]])))
    editor.open(page)
    expect(page.locator("#verdict")).to_contain_text("The gate fails")
    page.get_by_role("list", name="Findings").get_by_role("button", name="high").first.click()
    expect(page.get_by_label("Id", exact=True)).to_have_value("high")
    expect(page.locator("#panel-inspector .item > .field-name")).to_have_text(["0"])
    page.get_by_role("button", name="Publish to test").click()
    expect(page.locator(".gate-warning")).to_contain_text("fails the gate")
    expect(page.locator(".gate-warning")).to_contain_text("high[0]")
    expect(page.locator(".registry")).not_to_contain_text("Asking")
    page.get_by_role("button", name="Cancel").click()
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert violations(page) == []
    page.keyboard.press("Delete")
    expect(page.locator("#verdict")).to_have_text("The gate passes")
    page.get_by_role("button", name="Publish to test").click()
    expect(page.locator(".gate-warning")).to_be_empty()
