"""Which text and font a player gets. The C# runtime runs the same cases."""

import json
from pathlib import Path

import pytest

from packs.base.language_tags import best_match
from packs.engine.loading import builtin_profile
from packs.model.texts import shown_texts
from packs.packing.assemble import make_content
from packs.packing.document_json import document_from_json
from packs.runtime.languages import Phrasebook, in_language
from packs.runtime.values import Env, resolve
from packs.runtime.variation import as_played
from tests.support.documents import content_of, document, findings_of
from tests.support.figures import block, by_gore, taunt
from tests.support.languages import fonts, strings, weapons
from tests.support.media import font

CASES = json.loads((Path(__file__).parents[3] / "conformance/languages.json").read_bytes())


@pytest.mark.parametrize("case", CASES["matches"], ids=lambda case: case["phone"])
def test_a_phone_picks_the_nearest_tag(case):
    expected = case["offered"].index(case["picked"]) if "picked" in case else None
    assert best_match(case["phone"], case["offered"]) == expected


@pytest.mark.parametrize("case", CASES["texts"], ids=lambda case: case["phone"])
def test_a_phone_gets_the_text_and_its_font(case):
    packed = document_from_json(CASES["document"], "taunt/test", {})
    content = make_content(b"", 2, packed, builtin_profile(), {}, {})
    translation = Phrasebook(content, case["gore"]).translate(case["written"], case["phone"])
    got = (None, case["written"], None) if translation is None else translation[:3]
    assert got == (case.get("language"), case["text"], case.get("font"))


def test_a_languages_font_goes_only_with_a_translation_at_each_gore_level_and_outlasts_variance():
    source = taunt(
        block("say", "perf.words", text=by_gore("Oh", "Ow", "Ow"), font="own"),
        block("vary", "variance", blocks=["say"], parameter="size", by="10%"),
        strings({"Ow": {"fr": "Aie"}}),
        fonts(("fr", "french")),
    )
    content = content_of(source, assets={"own": font(), "french": font("Aie")})
    ((_, words),) = as_played(in_language(content, "fr-CA")).having("words")
    seen = [resolve((words.slots["text"], words.slots["font"]), Env(gore=gore)) for gore in ("low", "medium")]
    assert seen == [("Oh", "own"), ("Aie", "french")]


def test_only_a_font_block_raises_the_api():
    words = strings({"Sample": {"fr": "Exemple"}})
    assert content_of(taunt(words)).api == 1
    assert content_of(taunt(words, fonts(("fr", "face"))), assets={"face": font()}).api == 2


def test_a_tables_look_columns_are_text_and_its_keys_are_not():
    content = content_of(document("data", [weapons("Rifle"), strings({"Rifle": {}}, "data.strings")]))
    assert [(shown.place, shown.text) for shown in shown_texts(content, "medium")] == [
        ("title", "Sample"),
        ("weapons.w0.name", "Rifle"),
    ]


def test_a_cell_takes_no_shared_value():
    source = document("data", [weapons({"use": "words.text-0"}), strings({"Rifle": {}}, "data.strings")])
    assert [finding.rule for finding in findings_of(source)] == ["unknown-shared-value"]
