"""From the editor to a test phone and to an approver, through a real registry."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from registry.demo.demo_registry import running_registry, submit_form
from tests.support.arenas import arena, block
from tests.support.editor import Editor


def submit(dialog, action):
    """A click could miss, since the button moves when the registry or the gate answers."""
    dialog.get_by_role("button", name=action).press("Enter")


def test_a_map_reaches_a_test_phone_and_then_waits_for_approval(page, tmp_path):
    for name in "content", "stage":
        (tmp_path / name).mkdir()
    with (
        running_registry(tmp_path / "stage") as stage,
        Editor(tmp_path / "content", env=stage.environment) as editor,
    ):
        editor.save(arena(block("high", "map.spawns", points=[["0m", "6m"]])))
        page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
        editor.open(page)
        dialog = page.get_by_role("dialog")
        page.get_by_role("button", name="Ask for live").click()
        submit(dialog, "Ask for approval")
        expect(dialog.get_by_role("alert")).to_have_text(
            "arena.json is not on test as it now stands. Choose Publish to test first."
        )
        page.keyboard.press("Escape")

        page.get_by_role("button", name="Publish to test").evaluate(
            "button => (button.click(), button.click())"
        )
        expect(dialog).to_have_count(1)
        expect(dialog).to_contain_text("It has never been published")
        submit(dialog, "Publish")
        expect(dialog.get_by_role("alert")).to_contain_text("high[0]")
        dialog.get_by_role("button", name="Publish").evaluate(
            "button => (button.click(), button.closest('dialog').close())"
        )
        expect(page.locator("#toasts")).to_contain_text("high[0]")
        page.get_by_role("button", name="Publish to test").click()
        expect(dialog).to_be_visible()
        pack = editor.edit({"op": "remove", "block": "high"})["pack"]
        submit(dialog, "Publish")
        expect(dialog.get_by_role("alert")).to_contain_text("was saved after this window opened")
        page.keyboard.press("Escape")
        editor.until(page, "state.doc.pack === wanted", pack)

        page.get_by_role("button", name="Publish to test").click()
        submit(dialog, "Publish")
        expect(page.get_by_role("dialog", name="It is on test")).to_contain_text(
            "map/sample r1 is now on test"
        )
        page.keyboard.press("Escape")
        stage.studio("phone", "config", "--channel", "test", "--out", "phone.json")
        items = stage.studio(
            "phone", "sync", "--config", "phone.json", "--store", "phone", "--device", "one"
        )["items"]
        assert pack in str(items)

        page.get_by_role("button", name="Ask for live").click()
        expect(dialog).to_contain_text("r1 (this version) test")
        expect(dialog.get_by_label("Ends")).to_be_hidden()
        dialog.get_by_label("Name of the release").fill("Winter")
        dialog.get_by_text("Limit when it runs").click()
        dialog.get_by_label("Ends").fill(f"{datetime.now(UTC) + timedelta(days=30):%Y-%m-%dT09:00}")
        dialog.get_by_label("ios").check()
        dialog.get_by_label("Regions").fill("DE, FR")
        submit(dialog, "Ask for approval")
        outcome = page.get_by_role("dialog", name="It waits for approval")
        expect(outcome).to_contain_text("on ios, in DE or FR")
        expect(outcome.get_by_role("link")).to_be_visible()
        assert stage.studio("status", "map/sample")["revisions"][0]["status"] == "waiting"
        expect(outcome).to_contain_text("09:00 GMT+9")

        submit_form(
            stage.sign_in(), outcome.get_by_role("link").get_attribute("href"), "approve/", plan="100%"
        )
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Ask for live").click()
        expect(dialog.get_by_text("r1 is in a limited release. To fix it, give the same end")).to_be_visible()
        expect(dialog).to_contain_text("09:00 GMT+9")
