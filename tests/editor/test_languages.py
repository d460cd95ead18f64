"""The page's switch for the player's language."""

import re

from playwright.sync_api import expect

from studio_cli.editor.languages import FirstLanguage
from tests.support.documents import document
from tests.support.figures import block, taunt
from tests.support.languages import strings, weapons

GREETING = taunt(block("say", "perf.words", text="Hi"), strings({"Hi": {"fr": "Salut", "ja": "やあ"}}))


def test_a_scene_is_in_the_language_asked_for(editor):
    file = editor.save(GREETING, "taunt.json")
    assert "Salut" in str(editor.call("scene", file=file, language="fr-CA"))
    assert "Salut" not in str(editor.call("scene", file=file, language=None))


def test_the_page_starts_in_the_flags_language_switches_and_names_a_missing_font(editor, page):
    editor.session.keep(FirstLanguage).tag = "fr"
    editor.open(page, editor.save(GREETING, "taunt.json"))
    switch = page.locator("#panel-language select")
    expect(switch).to_have_value("fr")
    expect(page.locator(".language-warning")).to_be_hidden()
    switch.select_option("ja")
    editor.until(page, "state.view.language === 'ja'")
    expect(page.get_by_text("A font is missing")).to_have_attribute("title", re.compile("Noto Sans CJK"))


def test_a_data_documents_translations_are_not_shown_as_a_table(editor, page):
    source = document("data", [strings({"Rifle": {"fr": "Fusil"}}, "data.strings"), weapons("Rifle")])
    editor.open(page, editor.save(source, "data.json"))
    expect(page.locator("#panel-table-tools")).to_contain_text("weapons")
    expect(page.locator("#panel-table-tools")).not_to_contain_text("words")
