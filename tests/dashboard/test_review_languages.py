"""The review page shows every language."""

import re

from registry.intake.previews import render_pending
from tests.dashboard.scenes import unchecked
from tests.registry.releases.helpers import EVERYONE, ask, go_live
from tests.support.documents import content_of
from tests.support.figures import block, taunt
from tests.support.languages import fonts, strings
from tests.support.media import font


def greeting(by, translations):
    source = taunt(
        block("say", "perf.words", text="Hi"), strings({"Hi": translations}), fonts(("ar", "naskh"))
    )
    return unchecked(by, content_of(source, assets={"naskh": font("أهلا")}))


def test_each_language_has_its_text_direction_and_picture(agent, page_of):
    pack = greeting(agent, {"ar": "أهلا", "hi": "नमस्ते", '"><b>': "<i>x</i>"})
    render_pending()
    page = page_of(pack)
    assert '<td lang="ar" dir="rtl">أهلا</td>' in page.html
    assert '<td lang="hi" dir="ltr">नमस्ते</td>' in page.html
    assert '<td dir="ltr">&lt;i&gt;x&lt;/i&gt;</td>' in page.html and "<b>" not in page.html
    assert "naskh" in page.text and page.text.count("Not translated") == 3
    sources = dict(re.findall(r'<img src="([^"]+/language-\d)" alt="([^"]+)"', page.html))
    assert list(sources.values())[1:] == ["In ar", "In hi"]
    assert len({page.client.get(source).content for source in sources}) == 3


def test_a_changed_translation_is_in_the_diff(agent, approver, page_of):
    go_live(agent, approver, greeting(agent, {"fr": "Salut"}), plan=EVERYONE)
    page = page_of(ask(agent, greeting(agent, {"fr": "Dégage"})))
    assert 'in "fr"' in page.text and '"Salut" is now "Dégage"' in page.text
