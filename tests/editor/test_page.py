from playwright.sync_api import expect

from tests.support.arenas import arena


def test_the_page_follows_a_save_and_undoes_an_edit(editor, page):
    editor.save(arena(title="First"))
    editor.open(page)
    expect(page.locator("h1")).to_have_text("First")
    editor.edit({"op": "set", "key": "title", "value": "Second"})
    expect(page.locator("h1")).to_have_text("Second")
    page.keyboard.press("Control+z")
    expect(page.locator("h1")).to_have_text("First")
    assert editor.read()["title"] == "First"
